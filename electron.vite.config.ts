import vue from '@vitejs/plugin-vue';
import { defineConfig } from 'electron-vite';
import { licences } from './scripts/licences';
import { scenarioSchema } from './scripts/scenario-schema';

// Older than the Electron that users get, since the command line and the tests' runtime must run the same build.
const NODE = 'node20.18';
const CHROME = 'chrome130';

export default defineConfig({
  main: {
    plugins: [licences(), scenarioSchema()],
    build: {
      target: NODE,
      // A few bundled files start much sooner than hundreds of modules, and every worker process pays for its start.
      externalizeDeps: false,
      rolldownOptions: {
        input: {
          desktop: 'src/main/desktop.ts',
          cli: 'src/cli/main.ts',
          library: 'src/library/library.ts',
          worker: 'src/workbench/workers/entry.ts',
        },
        preserveEntrySignatures: 'exports-only',
        external: [
          'better-sqlite3',
          '@resvg/resvg-js',
          /^cbor-x/,
          'fontkit',
          'pdfkit',
          'svg-to-pdfkit',
          'open',
          /^@jitl\//,
        ],
        // V8 treats a module's `var` and an enum's members as values that may change, which slows the engine.
        optimization: { inlineConst: { mode: 'all', pass: 3 } },
        output: {
          format: 'es',
          chunkFileNames: '[name]-[hash].js',
          topLevelVar: false,
          // Every process scans all of its code, which is quicker without comments and with one byte to a letter.
          comments: false,
          minify: { compress: true, mangle: false, codegen: { removeWhitespace: false, asciiOnly: true } },
        },
      },
    },
  },
  preload: {
    build: {
      target: NODE,
      // A sandboxed preload script must be one CommonJS file.
      rolldownOptions: {
        input: { preload: 'src/preload/preload.ts' },
        output: { format: 'cjs', entryFileNames: '[name].cjs' },
      },
    },
  },
  renderer: {
    plugins: [vue(), licences()],
    worker: { format: 'es', plugins: () => [licences()] },
    // The page reads the table of charts but never replays a run, so it needs no QuickJS.
    build: { target: CHROME, minify: true, chunkSizeWarningLimit: 6000, rolldownOptions: { external: [/^@jitl\//] } },
  },
});
