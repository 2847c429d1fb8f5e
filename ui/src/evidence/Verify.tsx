// Whether anything in the store was changed, removed or lost.
import type { Verification } from "../api/bindings";
import { useVerification } from "../api/upkeep";
import { Notice } from "../parts/Notice";
import { Loaded } from "../parts/Placeholder";
import { count, sentence } from "../parts/wording";

const FAULTS_SHOWN = 100;

export function Verify() {
  return (
    <Loaded query={useVerification()} what="every record">
      {(found) => (found.faults.length === 0 ? <Intact {...found} /> : <Faults {...found} />)}
    </Loaded>
  );
}

function Intact({ records, blobs, chains }: Verification) {
  return (
    <>
      <Notice tone="good" title="The evidence is intact">
        <p>
          {count(records, "record")} and {count(blobs, "stored file")} match their hashes.
        </p>
      </Notice>
      <p className="muted">
        Whoever can write the store can rewrite a whole chain. To be able to show that nobody has, keep a
        bundle somewhere else.
      </p>
      {chains.length > 0 && (
        <ul className="upkeep-list" aria-label="The end of each chain" tabIndex={0}>
          {chains.map(({ origin, records, hash }) => (
            <li key={origin}>
              <span>{count(records, "record")}</span>
              <code className="muted">{hash}</code>
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

function Faults({ faults }: Verification) {
  return (
    <>
      <Notice tone="bad" title={`The evidence is not intact: ${count(faults.length, "fault")}`}>
        <p>Restore the store from a backup, or move it aside and import your bundles into a new one.</p>
      </Notice>
      <ul className="upkeep-list" aria-label="Faults" tabIndex={0}>
        {faults.slice(0, FAULTS_SHOWN).map(({ task_id, message }, index) => (
          <li key={index}>
            <strong className="truncate">{task_id ?? "Store"}</strong>
            <span>{sentence(message)}</span>
          </li>
        ))}
      </ul>
      {faults.length > FAULTS_SHOWN && (
        <p className="muted">
          <code>countersign verify</code> lists them all.
        </p>
      )}
    </>
  );
}
