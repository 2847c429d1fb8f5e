// Opening a project, and its settings.
import { queryOptions, useQuery } from "@tanstack/react-query";
import type { ProjectView } from "./bindings";
import { call } from "./ipc";

export const openProject = (path: string) => call("open_project", { path });
export const openDemo = () => call("open_demo");
export const closeProject = () => call("close_project");
export const setReviewer = (name: string) => call("set_reviewer", { name });
export const setTick = (tick: boolean) => call("set_tick", { tick });
/** The window is hidden until its page has something to draw. */
export const showWindow = () => call("show_window");
/** Stops the window's runs, and closes it. */
export const quit = () => call("quit");

/** Null while no project is open. An error says why the one named at launch could not be. */
export const projectQuery = queryOptions({
  queryKey: ["project"],
  queryFn: () => call<ProjectView | null>("project"),
});
export const useOpenProject = () => useQuery(projectQuery);

export const recentProjectsQuery = queryOptions({
  queryKey: ["recent-projects"],
  queryFn: () => call<string[]>("recent_projects"),
});
export const useRecentProjects = () => useQuery(recentProjectsQuery);

/** The name that signs decisions, where no project is open to ask. */
export function useReviewer() {
  return useQuery({ queryKey: ["reviewer"], queryFn: () => call<string>("reviewer") });
}
