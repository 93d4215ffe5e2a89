import { CircleCheck, Info, TriangleAlert } from "lucide-react";
import { Fragment, type ReactNode } from "react";

interface Titled {
  title: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export const Actions = ({ children }: { children: ReactNode }): ReactNode => (
  <div className="flex flex-wrap items-start gap-2">{children}</div>
);

export function PageHeader({ title, actions, children, above }: Titled & { above?: ReactNode }): ReactNode {
  return (
    <header className="flex flex-wrap items-end justify-between gap-3">
      <div className="min-w-0 flex-[1_1_20rem]">
        {above && <div className="mb-1 text-muted">{above}</div>}
        <h1 className="text-xl font-semibold tracking-tight">{title}</h1>
        {children && <div className="mt-1 text-muted">{children}</div>}
      </div>
      {actions && <Actions>{actions}</Actions>}
    </header>
  );
}

/** `flush` is for tables and lists, which run to the card's edges. */
export function Section({
  title,
  actions,
  children,
  hint,
  flush,
}: Titled & { hint?: ReactNode; flush?: boolean }): ReactNode {
  return (
    <section className="card">
      <div className="flex flex-wrap items-center justify-between gap-2 border-b px-4 py-2.5">
        <div className="min-w-0 flex-[1_1_12rem]">
          <h2 className="font-semibold">{title}</h2>
          {hint && <p className="text-muted">{hint}</p>}
        </div>
        {actions && <Actions>{actions}</Actions>}
      </div>
      <div className={flush ? "" : "flex flex-col gap-3 p-4"}>{children}</div>
    </section>
  );
}

export function Empty({ title, actions, children }: Titled): ReactNode {
  return (
    <div className="card flex flex-col items-center gap-2 px-6 py-12 text-center">
      <h2 className="text-base font-semibold">{title}</h2>
      {children && <p className="max-w-lg text-muted">{children}</p>}
      {actions && (
        <div className="mt-2">
          <Actions>{actions}</Actions>
        </div>
      )}
    </div>
  );
}

export const Nothing = ({ children }: { children: ReactNode }): ReactNode => (
  <p className="px-4 py-5 text-muted">{children}</p>
);

const TONES = {
  info: [Info, "text-accent"],
  warning: [TriangleAlert, "text-drift"],
  error: [TriangleAlert, "text-broken"],
  good: [CircleCheck, "text-good"],
} as const;

export function Callout({
  tone = "info",
  actions,
  children,
}: Omit<Titled, "title"> & { tone?: keyof typeof TONES }): ReactNode {
  const [Icon, colour] = TONES[tone];
  return (
    <div
      role={tone === "error" ? "alert" : undefined}
      className={`tinted flex flex-wrap items-center gap-x-3 gap-y-2 rounded-lg px-3 py-2 ${colour}`}
    >
      <div className="flex min-w-0 flex-[1_1_14rem] gap-2">
        <Icon aria-hidden className="mt-0.5 size-4 shrink-0" />
        <div className="min-w-0 text-ink">{children}</div>
      </div>
      {actions && (
        <div className="text-ink">
          <Actions>{actions}</Actions>
        </div>
      )}
    </div>
  );
}

export function Facts({ facts }: { facts: [label: string, value: ReactNode][] }): ReactNode {
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] gap-x-4 gap-y-1.5">
      {facts
        .filter(([, value]) => value)
        .map(([label, value]) => (
          <Fragment key={label}>
            <dt className="whitespace-nowrap text-muted">{label}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}

export const WithAside = ({ children, aside }: { children: ReactNode; aside: ReactNode }): ReactNode => (
  <div className="grid grid-cols-1 items-start gap-5 xl:grid-cols-[minmax(0,1fr)_24rem]">
    <div className="flex flex-col gap-5">{children}</div>
    <div className="flex flex-col gap-5">{aside}</div>
  </div>
);
