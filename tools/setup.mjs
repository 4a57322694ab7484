// Installs the locked dependencies, unless node_modules already matches the lockfile.
import { execSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const root = new URL('..', import.meta.url);
const hashFile = new URL('node_modules/.lockfile-hash', root);
const lockfile = readFileSync(new URL('package-lock.json', root));
const hash = createHash('sha256').update(lockfile).digest('hex');

if (!existsSync(hashFile) || readFileSync(hashFile, 'utf8') !== hash) {
  // onnxruntime-node ships its CPU binaries; its install script would only add CUDA libraries.
  const env = { ...process.env, ONNXRUNTIME_NODE_INSTALL: 'skip' };
  execSync('npm ci', { cwd: root, env, stdio: 'inherit' });
  writeFileSync(hashFile, hash);
}
