// The categories and phrases of the synthetic workplace reports. A language model wrote them.

export interface WorkplaceCategory {
  readonly name: string;
  readonly parent: string;
  readonly description: string;
  /** Its relative frequency. */
  readonly weight: number;
  /** Sentences in which `{a|b}` is a choice, and `PERSON` a job title. */
  readonly events: readonly string[];
}

export const CATEGORIES: readonly WorkplaceCategory[] = [
  {
    name: 'Slip or trip',
    parent: 'Falls',
    description: 'slipped, tripped or stumbled on a wet, icy or cluttered floor',
    weight: 24,
    events: [
      'PERSON {slipped|skidded|lost footing} on {spilled oil|ice|a mopped floor|wet leaves|loose gravel}',
      'PERSON {tripped over|stumbled on|caught a foot in} {a hose|pallet wrap|a raised mat|an extension lead|a drain cover}',
      '{A puddle|Grease|Mud|Frost} {made the walkway slick|was left on the tiles} and PERSON {went down|landed on one knee}',
      'PERSON turned an ankle {in a pothole|on uneven paving|on the curb}',
    ],
  },
  {
    name: 'Fall from height',
    parent: 'Falls',
    description: 'fell from a ladder, scaffold, roof or platform',
    weight: 9,
    events: [
      'PERSON {fell|dropped|slipped} {two meters|several feet|backwards} from {a ladder|the scaffold|a trailer|the mezzanine}',
      'PERSON was {on the roof|in the boom lift|on top of a tanker} {without a harness|with the lanyard unclipped}',
      '{A rung|A guardrail|A plank|A skylight} {gave way|broke|shifted} under PERSON',
    ],
  },
  {
    name: 'Manual handling',
    parent: 'Work equipment',
    description: 'back or muscle strain from lifting, carrying or pushing heavy loads',
    weight: 18,
    events: [
      'PERSON {strained|pulled|felt a twinge in} {the lower back|a shoulder|a wrist} {lifting|carrying|dragging} {a drum|sacks|a motor|cartons}',
      'PERSON {was stiff|reported aching arms|had a sore neck} after {unloading by hand|stacking boxes all day|hours of overhead work}',
      'PERSON {twisted|overreached|bent awkwardly} to {move|pick up|shift} {a 30 kg crate|a full bin|a battery} alone',
    ],
  },
  {
    name: 'Machinery',
    parent: 'Work equipment',
    description: 'hand caught, crushed or cut by a moving machine part or a missing guard',
    weight: 14,
    events: [
      'PERSON had {a finger|a glove|a sleeve} {caught|pinched|pulled} in {the conveyor|the rollers|the press|the lathe}',
      '{The saw|The grinder|The mixer|The baler} {ran with its guard off|had its interlock bypassed|restarted while a jam was being cleared}',
      '{A blade|A drill bit|An abrasive wheel} {shattered|kicked back|snapped} and {cut|grazed} PERSON',
    ],
  },
  {
    name: 'Vehicle',
    parent: 'Work equipment',
    description: 'forklift, truck or van collision, reversing or speeding',
    weight: 13,
    events: [
      '{A forklift|A van|A reach truck|A tractor} {reversed into|clipped|collided with|narrowly missed} {the racking|a bollard|a pedestrian|a parked car}',
      'PERSON {drove too fast|did not sound the horn|braked hard} {at the crossing|round a blind corner}',
      '{A trailer|A truck} {rolled away|pulled off the dock} {with no chocks in place|during loading}',
    ],
  },
  {
    name: 'Electrical',
    parent: 'Energy and substances',
    description: 'electric shock, exposed live wires, faulty sockets and breakers',
    weight: 8,
    events: [
      'PERSON {got a shock|felt a tingle|saw arcing} from {a socket|the control panel|a drill|a light switch}',
      '{A cable|An extension lead|A junction box} had {bare conductors|frayed insulation|no earth connection}',
      '{The breaker|The fuse} {tripped|blew} and the circuit was {still live|not isolated}',
    ],
  },
  {
    name: 'Fire',
    parent: 'Energy and substances',
    description: 'flames, smoke, burning, ignition or a blocked fire exit',
    weight: 6,
    events: [
      '{Oily rags|Cardboard|A waste bin|Sawdust} {caught fire|ignited|began to smolder} {from welding sparks|from a cigarette|next to a heater}',
      'PERSON {saw smoke|smelled burning|saw flames} coming from {a charger|the oven|a motor}',
      '{An extinguisher|The sprinkler valve|An emergency exit} was {blocked|out of service}',
    ],
  },
  {
    name: 'Chemical',
    parent: 'Energy and substances',
    description: 'acid, solvent or gas spill, splash, leak or toxic fumes',
    weight: 8,
    events: [
      '{Acid|Caustic|Bleach|Degreaser} {splashed|sprayed} PERSON {in the eye|on the forearm} during decanting',
      'PERSON {felt dizzy|was coughing|had a headache} after breathing {solvent vapor|ammonia|paint fumes|chlorine}',
      '{A drum|An unlabeled bottle|A dosing line} {leaked|spilled} {thinner|coolant|a corrosive liquid}',
    ],
  },
];

/** Events that could belong to any category. */
export const VAGUE_EVENTS = [
  'PERSON {was hurt|had a near miss|reported an unsafe condition}, details to follow',
  '{An incident|A close call} involving PERSON was {phoned in|mentioned at handover}',
];

export const PERSON =
  '{an operator|a contractor|a technician|a cleaner|a trainee|a fitter|a driver|a packer}';
export const CONTEXT =
  '{in the warehouse|at the loading dock|in the workshop|in the yard|on line 2|near the paint shop|in the boiler room|by the forklift bay} {on night shift|before lunch|during cleanup|at shift change|during maintenance|this morning}';
export const FOLLOW_UP =
  '{The supervisor was told|Work stopped for an hour|The area was taped off|Lighting was poor|It has happened before|The team was short-staffed|A work order was raised|The fire warden took the report|An electrician was a witness|Photos were taken}';
