// Writes verification tasks for a test's project.

/** Each of `fields` is a line such as "Action: `make`". */
export function task(id: string, title: string, ...fields: string[]): string {
  const lines = fields.map((field) => field.replace(/^([\w-]+):/, "  - **$1**:"));
  return [`- [ ] **${id}**: **TEST:** - ${title}`, ...lines, ""].join("\n");
}

export const passing = (id: string, title = "It greets") =>
  task(id, title, `Action: \`echo hello from ${id}\``, 'Assert: Console contains "hello"');

export const failing = (id: string, title = "It adds up") =>
  task(id, title, "Action: `echo total 8`", 'Assert: Console contains "total 9"');

export const subjective = (id: string, title = "It reads well") =>
  task(id, title, "Action: `echo receipt`", "Assert: The receipt looks tidy");

/** An Action whose process stays alive, and leaves its id in the file `pid`. */
export const lingering = (program: string) =>
  `Action: \`bash -c 'echo $$ > pid; exec ${program}'\` (background)`;
