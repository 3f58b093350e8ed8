import { isSupportedCountry, type PhoneNumber, parsePhoneNumberFromString } from "libphonenumber-js/min";

/**
 * Parses a phone number and validates its length for its country. Range allocation is not checked, because the bundled
 * metadata may omit new ranges.
 */
export function parsePhone(text: string, region: string): PhoneNumber | undefined {
  const country = region.toUpperCase();
  const defaultCountry = isSupportedCountry(country) ? country : undefined;
  const phone = parsePhoneNumberFromString(text.trim().replace(/^tel:/i, ""), { defaultCountry, extract: false });
  return phone?.isPossible() ? phone : undefined;
}
