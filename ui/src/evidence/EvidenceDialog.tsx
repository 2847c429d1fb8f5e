// One dialog for all that concerns the store as a whole.
import type { ComponentType } from "react";
import { Dialog } from "../parts/Dialog";
import { Tabs } from "../parts/Tabs";
import { Bundles } from "./Bundles";
import { Doctor } from "./Doctor";
import { Prune } from "./Prune";
import { PurgeText } from "./Purge";
import { Verify } from "./Verify";
import "./Evidence.css";

const TOPICS = {
  bundles: { label: "Bundles", View: Bundles },
  verify: { label: "Verify", View: Verify },
  prune: { label: "Prune", View: Prune },
  purge: { label: "Purge", View: PurgeText },
  doctor: { label: "Doctor", View: Doctor },
} satisfies Record<string, { label: string; View: ComponentType }>;

export type Topic = keyof typeof TOPICS;

interface Props {
  topic: Topic;
  onTopic: (topic: Topic) => void;
  onClose: () => void;
}

export function EvidenceDialog({ topic, onTopic, onClose }: Props) {
  const tabs = (Object.keys(TOPICS) as Topic[]).map((value) => ({ value, label: TOPICS[value].label }));
  const { View } = TOPICS[topic];
  return (
    <Dialog title="Evidence" size="wide" onClose={onClose}>
      <Tabs
        label="What to do with the evidence"
        look="underline"
        tabs={tabs}
        value={topic}
        onChange={onTopic}
      />
      <div className="upkeep stack">
        <View />
      </div>
    </Dialog>
  );
}
