// What `fewlabel doctor --json` prints.

/** The result for one device, engine or program. */
export interface DoctorCheck {
  /** What is tested. */
  readonly kind: 'device' | 'engine' | 'program';
  /** The value of `--device` or `--engine`, or the program's name. */
  readonly name: string;
  /** Whether it can be used. */
  readonly works: boolean;
  /** Why it cannot. */
  readonly reason?: string;
  /** The shell command that installs what is missing. Absent if the hardware or platform is the cause. */
  readonly command?: string;
}

export interface JsonResults {
  /** The exit status is 0 even if a check fails, since most are optional. */
  doctor: {
    /** The operating system and architecture, such as `linux-x64`. */
    readonly platform: string;
    /** The version of Node.js. */
    readonly node: string;
    /** The default thread count. */
    readonly cores: number;
    /** The devices, then the engines, then the programs. */
    readonly checks: readonly DoctorCheck[];
  };
}
