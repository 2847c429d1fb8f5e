// Builds the window's pages into ui/dist, which the desktop binary embeds.
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: {
    target: "safari16",
    // The content security policy allows no data: fonts.
    assetsInlineLimit: 0,
    // Everything loads from the binary, so size costs no download.
    chunkSizeWarningLimit: 1000,
    reportCompressedSize: false,
  },
});
