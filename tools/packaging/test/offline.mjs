// Preloaded into every Node process of a test: only npm itself may connect beyond this machine.
import { Socket } from 'node:net';

const LOCAL_HOSTS = ['localhost', '127.0.0.1', '::1'];
const { connect } = Socket.prototype;

Socket.prototype.connect = function (...args) {
  const [target, hostAfterPort] = args.flat();
  const host = (typeof hostAfterPort === 'string' ? hostAfterPort : target.host) ?? 'localhost';
  if (!LOCAL_HOSTS.includes(host) && !process.title.startsWith('npm'))
    throw new Error(`Only npm may reach ${host} in this test`);
  return connect.apply(this, args);
};
