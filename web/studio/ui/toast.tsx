import { CircleAlert, CircleCheck, X } from "lucide-react";
import { Toast as Radix } from "radix-ui";
import type { ReactElement } from "react";
import { create } from "zustand";
import { getErrorMessage } from "../../../worker/primitives/errors.ts";
import { getButtonClasses } from "./button.tsx";

interface Toast {
  message: string;
  isError: boolean;
}

const useToasts = create<Toast[]>(() => []);

function dismissToast(message: string): void {
  useToasts.setState((toasts) => toasts.filter((existingToast) => existingToast.message !== message), true);
}

function showToast(newToast: Toast): void {
  dismissToast(newToast.message);
  useToasts.setState((toasts) => [...toasts.slice(-2), newToast], true);
}

export const toast = {
  success: (message: string): void => showToast({ message, isError: false }),
  error: (error: unknown): void => showToast({ message: getErrorMessage(error), isError: true }),
};

export function Toaster(): ReactElement {
  return (
    <Radix.Provider swipeDirection="down">
      {useToasts().map(({ message, isError }) => (
        <Radix.Root
          key={message}
          duration={isError ? 10_000 : 3500}
          onOpenChange={() => dismissToast(message)}
          className="floating pointer-events-auto flex items-start gap-2.5 py-2.5 pr-2 pl-3"
        >
          {isError ? (
            <CircleAlert aria-hidden className="mt-0.5 size-4 shrink-0 text-danger" />
          ) : (
            <CircleCheck aria-hidden className="mt-0.5 size-4 shrink-0 text-success" />
          )}
          <Radix.Description className="min-w-0 wrap-anywhere">{message}</Radix.Description>
          <Radix.Close aria-label="Dismiss" className={getButtonClasses("ghost", "size-5")}>
            <X aria-hidden className="size-3.5" />
          </Radix.Close>
        </Radix.Root>
      ))}
      <Radix.Viewport className="pointer-events-none fixed inset-x-0 bottom-5 z-60 mx-auto grid max-w-lg justify-items-center gap-2 outline-none" />
    </Radix.Provider>
  );
}
