// Calls into the desktop shell, and the events that it sends.
import { convertFileSrc, invoke } from "@tauri-apps/api/core";
import { listen } from "@tauri-apps/api/event";
import { useEffect, useEffectEvent } from "react";
import type { KeyAction } from "../keys/table";
import type { Digest } from "./bindings";

/** A command's failure. Views may act on its `code`, and never on its message. */
export class CommandError extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** The command must be in src-tauri/src/commands/mod.rs and in src-tauri/permissions/commands.toml. */
export async function call<Result = null>(command: string, args?: Record<string, unknown>): Promise<Result> {
  try {
    return await invoke<Result>(command, args);
  } catch (error) {
    if (error instanceof Object && "code" in error && "message" in error) {
      throw new CommandError(String(error.code), String(error.message));
    }
    throw new CommandError("shell", String(error));
  }
}

/** Where an `img` finds a stored image. */
export function imageUrl(digest: Digest): string {
  return convertFileSrc(digest, "evidence");
}

interface ShellEvents {
  /** The store or the project's files changed. */
  changed: null;
  /** Another project was opened from outside the window. */
  "project-opened": null;
  /** The window's close button was pressed while runs are alive. */
  "close-requested": null;
  /** Do what this key would. */
  "key-action": KeyAction;
}

export function useShellEvent<Name extends keyof ShellEvents>(
  name: Name,
  handle: (payload: ShellEvents[Name]) => void,
): void {
  const handleLatest = useEffectEvent(handle);
  useEffect(() => {
    const listening = listen<ShellEvents[Name]>(name, (event) => handleLatest(event.payload));
    return () => void listening.then((stop) => stop());
  }, [name]);
}
