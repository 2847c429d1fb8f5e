// These tests also start displays and windows.
export { default } from "../window/vitest.config";
