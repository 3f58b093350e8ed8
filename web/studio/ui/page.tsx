import { type ReactElement, type ReactNode, useEffect } from "react";

export function usePageTitle(title: string): void {
  useEffect(() => {
    document.title = `${title} · Callsheet`;
  }, [title]);
}

interface PageProps {
  title: string;
  description: string;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, description, actions, children }: PageProps): ReactElement {
  usePageTitle(title);
  return (
    <div className="mx-auto grid max-w-7xl grid-cols-1 gap-5 px-4 py-7 md:px-8">
      <header className="flex flex-wrap items-center gap-2">
        <div className="mr-auto">
          <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
          <p className="mt-0.5 text-muted">{description}</p>
        </div>
        {actions}
      </header>
      {children}
    </div>
  );
}
