// Reads the NAME=value lines of the Retry dialog.

export function parseVariables(text: string): { variables: Record<string, string>; problem: string | null } {
  const variables = new Map<string, string>();
  for (const [index, line] of text.split("\n").entries()) {
    const [, name, value = ""] = /^\s*([A-Za-z_]\w*)=(.*)$/.exec(line) ?? [];
    if (name) variables.set(name, value);
    else if (line.trim()) return { variables: {}, problem: `Line ${index + 1} is not NAME=value.` };
  }
  return { variables: Object.fromEntries(variables), problem: null };
}
