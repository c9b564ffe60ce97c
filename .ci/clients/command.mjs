import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

// run promises a command's output, and fails with it unless the status is 0. Its child is the process.
export const run = (command, args, env = {}) =>
  promisify(execFile)(command, args, { env: { ...process.env, NO_COLOR: '1', ...env }, timeout: 90_000 });
