// Tells a software WebGPU adapter from a GPU. ONNX Runtime does not report the adapter that it chose.
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';

/** SwiftShader and Mesa's lavapipe. */
const SOFTWARE_DRIVER = /libvk_swiftshader|libvulkan_lvp/;
/** The device files through which Linux drivers reach a GPU. */
const GPU_DEVICE_FILE = /^\/dev\/(nvidia\d|dri\/|dxg|mali|kgsl)/;

function isGpuDeviceFile(descriptor: string): boolean {
  try {
    return GPU_DEVICE_FILE.test(readlinkSync(`/proc/self/fd/${descriptor}`));
  } catch {
    return false; // closed since it was listed
  }
}

/**
 * Whether the open WebGPU session computes on the CPU: a software driver is loaded, and no GPU's
 * device file is open. Only Linux is inspected.
 */
export function isSoftwareAdapter(): boolean {
  return (
    process.platform === 'linux' &&
    SOFTWARE_DRIVER.test(readFileSync('/proc/self/maps', 'latin1')) &&
    !readdirSync('/proc/self/fd').some(isGpuDeviceFile)
  );
}

/** Whether the user named the Vulkan driver, so that a software adapter is their choice. */
export function isDriverExplicit(): boolean {
  return Boolean(process.env.VK_DRIVER_FILES || process.env.VK_ICD_FILENAMES);
}
