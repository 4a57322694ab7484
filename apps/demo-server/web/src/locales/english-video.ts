// The English text of the video pages.
import { formatCount, formatNounCount } from '../format';

export const englishVideo = {
  tabs: {
    board: 'Rounds',
    recordings: 'Recordings',
    checklist: 'Checklist',
    schedule: 'Schedule',
    live: 'Cameras',
  },
  tagDescription:
    'Tag each training clip with every action in it. No times are needed. Leave the rounds to check untagged.',
  posturesDescription: 'Standing, walking, sitting and squatting need no tags.',
  usePostures: 'Start with postures',
  tagged: (tagged: number, all: number) =>
    `${formatCount(tagged)} of ${formatNounCount(all, 'recording')} tagged`,
  filters: { all: 'All', training: 'Training clips', rounds: 'Footage of rounds' },
  trainingClip: 'Training clip',
  trainingClipDescription:
    'This is a training clip, so it is in no round. The next model learns its corrections too.',
  inNoRound:
    'This recording is in no round. The schedule and the checklist’s cameras decide which are.',
  tagsLabel: (name: string) => `Tags of ${name}`,
  addTag: 'Type an action, then Enter',
  noAction: 'No action',
  found: (actions: string) => `Found: ${actions}`,
  action: 'Action',
  presence: 'Person present',
  stepAt: (action: string, location: string) => `${action} at ${location}`,
  stepFailure: (step: string, reason: string) => `${step}: ${reason.toLowerCase()}`,
  round: 'Round',
  verdict: 'Verdict',
  verdicts: { pass: 'Complete', fail: 'Incomplete', missed: 'Missed', unknown: 'Cannot tell' },
  needsReview: 'Needs review',
  detect: (recordings: number) => `Check ${formatNounCount(recordings, 'new recording')}`,
  detectZones: (recordings: number) =>
    `Check the zones in ${formatNounCount(recordings, 'recording')}`,
  learn: (edits: number) => `Learn from ${formatNounCount(edits, 'correction')}`,
  recheck: (recordings: number, version: number) =>
    `Check ${formatNounCount(recordings, 'recording')} again with model ${version}`,
  model: (version: number, videos: number) =>
    videos > 0
      ? `Model ${version} was trained on ${formatNounCount(videos, 'recording')}:`
      : `Model ${version} detects postures:`,
  heldOut: (score: string, recordings: number) =>
    `Mean average precision on ${formatNounCount(recordings, 'held-out recording')}: ${score}`,
  modelName: (versions: string) => `model ${versions}`,
  checkedBy: (versions: string) => `Checked by model ${versions}.`,
  probability: (chance: string) =>
    `The model gives a ${chance} chance that the round was complete.`,
  back: 'All recordings',
  backToBoard: 'The day’s rounds',
  noDetection: 'No timeline yet',
  noDetectionDescription: 'Train a model, or let it check the new recordings.',
  cannotPlay: 'This browser cannot play the recording, even converted.',
  attention: 'Attention',
  timeline: 'Timeline',
  missingSegments: 'Hatched segments could not be read.',
  noFootage: (segments: string) => `No usable footage in ${segments}`,
  failureReasons: {
    'not seen': 'Not seen',
    'too few': 'Too few times',
    'too short': 'Too short',
    'out of order': 'Out of order',
  },
  forbiddenOccurred: 'Forbidden, but seen',
  mustNotOccur: 'Must not occur',
  seen: (times: number, seconds: number) =>
    `Seen: ${formatNounCount(times, 'time')}, ${seconds.toFixed(1)} s in all`,
  needs: (times: number, seconds: number) =>
    `Required: ${formatNounCount(times, 'time')}${seconds > 0 ? `, ${seconds} s in all` : ''}`,
  moments: 'Look here to settle it',
  inView: 'A person in view',
  nobodyInView: 'Nobody was seen.',
  board: {
    day: 'Day',
    dayOption: (day: string, toReview: number) =>
      toReview > 0 ? `${day} (${formatCount(toReview)} to review)` : day,
    undated: 'No date',
    undatedDescription:
      'The names of these recordings hold no start time, so each is a round by itself. Set a name pattern under Schedule if they do.',
    all: 'All rounds',
    allCameras: 'All cameras',
    report: 'Day’s report',
    incompleteFootage: 'Footage is missing',
    noMatch: 'No round matches.',
    empty: 'No rounds yet',
    emptyDescription: 'Upload recordings, leave them untagged, and let the model check them.',
  },
  override: {
    open: 'Override',
    title: 'Override the verdict',
    done: 'Overridden',
    note: 'Note',
    author: 'Your name (optional)',
    remove: 'Remove override',
    summary: (verdict: string, author?: string) =>
      `(${author ? `${author}; ` : ''}the checklist gave “${verdict}”)`,
  },
  player: {
    lane: (name: string) => `Lane of ${name}`,
    confirm: 'Confirm',
    reject: 'Reject',
    confirmed: 'confirmed',
    candidate: (score: string) => `possible, ${score}`,
    start: 'Start (s)',
    end: 'End (s)',
    markInstant: 'Mark this instant',
    startHere: 'Start an action here',
    endHere: 'End it here',
    discardStart: 'Discard the start',
    corrections: 'Corrections',
    absent: (action: string) => `not ${action}`,
    zoomIn: 'Zoom in',
    zoomOut: 'Zoom out',
    skeleton: 'Skeleton',
    poseSource: 'Where poses are searched for',
    fullFrame: 'Full frame',
    mouseHelp:
      'Select an action to correct it, and drag it or its ends to move it. Drag along a lane to add one, or double-click its instant. Dashed actions are too uncertain to count until you confirm them.',
    keyboard: 'Keyboard',
    keys: [
      ['Space', 'Play or pause'],
      ['← →', 'Move by 1 s, or by 0.2 s with Shift'],
      ['N P', 'Select the next or the previous action'],
      ['C X', 'Confirm or reject the selected action'],
      ['I O', 'Move its start or its end to the playhead'],
      [
        '1–9',
        'Relabel it. With nothing selected, mark this instant, or end the action that the I key started',
      ],
      ['Esc', 'Select nothing'],
      ['Z', 'Undo your last correction'],
      ['S', 'Show or hide the skeleton'],
    ],
  },
  zones: {
    title: 'Zones',
    description:
      'A zone is an area of the floor in one camera’s frame. To draw one, open a recording of that camera.',
    draw: 'Draw a zone',
    drawDescription:
      'Click the corners on the video, and drag a corner to move it. A person is in the zone when their feet are.',
    canvas: 'The frame to draw on',
    name: 'Zone name',
    removeCorner: 'Remove last corner',
    everyCamera: 'every camera',
    edit: 'Edit',
    remove: 'Delete zone',
    export: 'Export zones',
    deleteQuestion: (name: string) => `Delete the zone “${name}”?`,
  },
  site: {
    checklistDescription:
      'What a complete round requires. A step with an order must come after those with lower orders. If steps name several cameras, a round passes through them. The action “present” only requires a person to be there.',
    step: (index: number) => `Step ${index}`,
    seconds: 'Minimum seconds',
    count: 'Minimum times',
    order: 'Order',
    camera: 'Camera',
    zone: 'Zone',
    forbidden: 'Forbidden',
    any: 'any',
    addStep: 'Add a step',
    discard: 'Discard edits',
    saved: 'Saved',
    dropChecklist: 'Or drop a table with these headings',
    useFile: 'Use this file',
    scheduleDescription: (timeZone: string) =>
      `When rounds are due, in the server’s time zone (${timeZone}). Without a schedule, each run of a camera’s consecutive recordings is a round.`,
    scheduleRow: (index: number) => `Scheduled round ${index}`,
    start: 'Start',
    end: 'End',
    weekdays: ['Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat', 'Sun'],
    addRound: 'Add a daily round',
    dropSchedule:
      'Or drop a table with the columns start and end, and optionally date, weekdays and camera',
    fileNames: 'File names',
    fileNamesDescription:
      'The camera and the start of a recording are read from its name and directories. Set these only if they are not recognized.',
    namePattern: 'Name pattern',
    apply: 'Apply',
    knownCameras: (cameras: readonly string[]) =>
      cameras.length > 0 ? `Cameras found: ${cameras.join(', ')}` : 'No camera has been found yet.',
  },
  live: {
    badge: 'Live',
    watching: 'This project watches the cameras',
    notWatching: 'This project does not watch the cameras',
    start: 'Start watching',
    stop: 'Stop watching',
    description:
      'The server’s operator sets the cameras. Each round appears under Rounds when it closes, judged by this project’s model, checklist, zones and schedule. Changing one of those reconnects the cameras.',
    directory: 'New files in the recorder’s directory are checked too.',
    states: {
      stopped: 'Not watched',
      connecting: 'Connecting',
      online: 'Online',
      offline: 'Offline',
    },
    failed: 'The cameras are not being watched. The server tries again by itself',
    offline: (camera: string) => `The camera “${camera}” is offline.`,
    noFootage: 'No footage to play',
    noFootageDescription: 'None was recorded during this round, or it is no longer retained.',
    cannotPlay:
      'This browser cannot play the camera’s format. Copy the footage, and the server converts it.',
    import: 'Copy to recordings',
    importDescription:
      'Live footage is deleted after the retention period. Copy it to keep it, to correct its actions, or to draw zones on it.',
  },
};
