// Short messages that come and go. An error stays until it is dismissed.
import { CircleCheck, CircleX, X } from "lucide-react";
import { useSyncExternalStore } from "react";
import { Button, IconButton } from "./Button";
import { sentence } from "./wording";
import "./Toast.css";

interface Message {
  tone: "good" | "bad";
  text: string;
  action?: { label: string; run: () => void };
}

const SHOWN_FOR_MS = 5000;
const listeners = new Set<() => void>();
let messages: Message[] = [];

function setMessages(next: Message[]): void {
  messages = next;
  listeners.forEach((listener) => listener());
}

function dismiss(message: Message): void {
  setMessages(messages.filter((other) => other !== message));
}

function show(message: Message): void {
  setMessages([...messages.filter((other) => other.tone !== message.tone), message]);
}

export function toast(text: string, action?: Message["action"]): void {
  const message: Message = { tone: "good", text, action };
  show(message);
  setTimeout(() => dismiss(message), SHOWN_FOR_MS);
}

export function toastError(error: unknown): void {
  show({ tone: "bad", text: sentence(error instanceof Error ? error.message : String(error)) });
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export function Toasts() {
  return (
    <div className="toasts" role="status" aria-live="polite">
      {useSyncExternalStore(subscribe, () => messages).map((message) => (
        <div key={message.tone} className="toast row" data-tone={message.tone}>
          {message.tone === "good" ? <CircleCheck aria-hidden /> : <CircleX aria-hidden />}
          <p className="grow">{message.text}</p>
          {message.action && (
            <Button
              size="small"
              onClick={() => {
                dismiss(message);
                message.action?.run();
              }}
            >
              {message.action.label}
            </Button>
          )}
          {message.tone === "bad" && (
            <IconButton label="Dismiss" icon={X} size="small" onClick={() => dismiss(message)} />
          )}
        </div>
      ))}
    </div>
  );
}
