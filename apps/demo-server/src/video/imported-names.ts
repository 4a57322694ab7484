// The names that the footage of live rounds gets as uploads, such as `yard/2027-01-04_08-00-00.mp4`.
const IMPORTED_NAME = /^(.+)\/(\d{4}-\d\d-\d\d)_(\d\d)-(\d\d)-(\d\d)\.mp4$/;

/** `start` is in seconds since 1970. The name has it in the system's time zone. */
export function formatImportedName(camera: string, start: number): string {
  const time = Temporal.Instant.fromEpochMilliseconds(1000 * start)
    .toZonedDateTimeISO(Temporal.Now.timeZoneId())
    .toPlainDateTime();
  return `${camera}/${time.toString().replace('T', '_').replaceAll(':', '-')}.mp4`;
}

export function parseImportedName(name: string): { camera: string; start: number } | undefined {
  const [, camera, date, ...time] = IMPORTED_NAME.exec(name) ?? [];
  const start = Date.parse(`${date}T${time.join(':')}`) / 1000;
  return Number.isNaN(start) ? undefined : { camera, start };
}
