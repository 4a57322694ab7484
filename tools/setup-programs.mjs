// Installs the named programs from the system's packages, where they are missing.
import { execFileSync, execSync, spawnSync } from 'node:child_process';
import { homedir } from 'node:os';
import { join } from 'node:path';

const readOutput = (program, ...args) => spawnSync(program, args, { encoding: 'utf8' }).stdout;
const isInstalled = (...programs) => programs.some((program) => readOutput(program, '--version'));
const runCommand = (command) => execSync(command, { stdio: 'inherit' });

/** Debian has no MediaMTX, so it comes from conda-forge. The RTSP tests look for it here, and then on PATH. */
const MEDIAMTX_PREFIX = join(homedir(), '.cache', 'fewlabel-programs', 'mediamtx');

function installMediaMtx() {
  if (isInstalled(join(MEDIAMTX_PREFIX, 'bin', 'mediamtx'), 'mediamtx')) return;
  const conda = ['micromamba', 'mamba', 'conda'].find((program) => isInstalled(program));
  const args = ['create', '-qy', '-p', MEDIAMTX_PREFIX, '--override-channels', '-c', 'conda-forge'];
  if (conda) execFileSync(conda, [...args, 'mediamtx'], { stdio: 'inherit' });
  else if (isInstalled('brew')) runCommand('brew install mediamtx');
  else {
    console.error('Put mediamtx, or micromamba to install it, on PATH, and run this again.');
    process.exit(1);
  }
}

/** What each name needs: a test for it, and its packages for apt and Homebrew. */
const REQUIREMENTS = {
  ffmpeg: [
    { isSatisfied: () => readOutput('ffmpeg', '-version'), apt: 'ffmpeg', brew: 'ffmpeg' },
    {
      isSatisfied: () => process.platform !== 'linux' || readOutput('fc-list', ':lang=zh'),
      apt: 'fontconfig fonts-wqy-microhei',
      brew: 'fontconfig font-noto-sans-cjk',
    },
  ],
  'redis-server': [
    { isSatisfied: () => isInstalled('redis-server'), apt: 'redis-server', brew: 'redis' },
  ],
  mediamtx: [],
  chromium: [
    {
      isSatisfied: () => isInstalled('chromium', 'chromium-browser'),
      apt: 'chromium',
      brew: 'chromium',
    },
  ],
};

const names = process.argv.slice(2);
if (names.length === 0 || !names.every((name) => Object.hasOwn(REQUIREMENTS, name))) {
  console.error(`Name one or more of: ${Object.keys(REQUIREMENTS).join(', ')}`);
  process.exit(2);
}
const missing = names
  .flatMap((name) => REQUIREMENTS[name])
  .filter(({ isSatisfied }) => !isSatisfied());
const listPackages = (manager) => missing.map((requirement) => requirement[manager]).join(' ');

if (missing.length > 0 && isInstalled('apt-get')) {
  const apt = `${process.getuid() === 0 ? '' : 'sudo '}env DEBIAN_FRONTEND=noninteractive apt-get -qq`;
  runCommand(`${apt} update && ${apt} install -y --no-install-recommends ${listPackages('apt')}`);
} else if (missing.length > 0 && isInstalled('brew')) {
  runCommand(`brew install ${listPackages('brew')}`);
} else if (missing.length > 0) {
  console.error(`Install your system's packages for ${listPackages('apt')}, and run this again.`);
  process.exit(1);
}
if (names.includes('mediamtx')) installMediaMtx();
