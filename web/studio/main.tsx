import "./app/no-eval.ts";
import { QueryClientProvider } from "@tanstack/react-query";
import { RouterProvider } from "@tanstack/react-router";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { SignIn } from "./account/sign-in.tsx";
import { queryClient } from "./api/query-client.ts";
import { refreshAccount, signInFromLink } from "./api/session.ts";
import { router } from "./app/router.tsx";
import { subscribeToTheme } from "./theme.ts";
import { Toaster } from "./ui/toast.tsx";
import { TooltipProvider } from "./ui/tooltip.tsx";

subscribeToTheme();
// Pasting a sign-in link into an open tab changes the hash without reloading the page.
addEventListener("hashchange", signInFromLink);
// The member's role may have changed while the tab was unfocused.
addEventListener("focus", refreshAccount);
await signInFromLink();

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    <QueryClientProvider client={queryClient}>
      <TooltipProvider delayDuration={400}>
        <RouterProvider router={router} />
        <SignIn />
        <Toaster />
      </TooltipProvider>
    </QueryClientProvider>
  </StrictMode>,
);
