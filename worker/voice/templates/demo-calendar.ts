import { addDays, getWeekday } from "../values/calendar.ts";

export type Slot = { date: string; time: string };

const MAX_ALTERNATIVES = 3;
const SUNDAY = 0;
/** 30-minute slots from 09:00 to 17:00, excluding lunch and a recurring 14:00 appointment. */
const AVAILABLE_TIMES = "09:00 09:30 10:00 10:30 11:00 11:30 13:00 13:30 14:30 15:00 15:30 16:00 16:30".split(" ");

/**
 * Whether the slot is available in the Appointment Booking template's stateless demo calendar. Availability repeats
 * weekly.
 */
export function isSlotAvailable({ date, time }: Slot, after = ""): boolean {
  return getWeekday(date) !== SUNDAY && AVAILABLE_TIMES.includes(time) && `${date}T${time}` > after;
}

/**
 * Returns the slots nearest to `requested` on the first date with availability. `after` is a local YYYY-MM-DDTHH:mm.
 */
export function findAlternativeSlots(requested: Slot, after = ""): Slot[] {
  const firstDate = requested.date > after ? requested.date : after.slice(0, 10);
  const getDistanceMinutes = ({ time }: Slot): number => Math.abs(toMinutes(time) - toMinutes(requested.time));
  // Search three days, which always include an available one. The worst case is Saturday evening, followed by a closed
  // Sunday.
  const days = [0, 1, 2].map((offset) =>
    AVAILABLE_TIMES.map((time) => ({ date: addDays(firstDate, offset), time })).filter((slot) =>
      isSlotAvailable(slot, after),
    ),
  );
  return (days.find((slots) => slots.length > 0) ?? [])
    .sort((left, right) => getDistanceMinutes(left) - getDistanceMinutes(right))
    .slice(0, MAX_ALTERNATIVES)
    .sort((left, right) => left.time.localeCompare(right.time));
}

function toMinutes(time: string): number {
  return Number(time.slice(0, 2)) * 60 + Number(time.slice(3));
}
