import { Globe, Keyboard, Phone } from "lucide-react";

export const CHANNELS = {
  phone: { label: "Phone", icon: Phone },
  web: { label: "Web", icon: Globe },
  text: { label: "Text", icon: Keyboard },
};
