"use client";
import { X } from "lucide-react";
import { Dialog as Radix } from "radix-ui";
import { type ReactNode, useState } from "react";
import { useHydrated } from "./use-action";

interface Props {
  title: string;
  about?: ReactNode;
  children: ReactNode;
}

export function Dialog({
  title,
  about,
  children,
  open,
  onOpenChange,
  trigger,
}: Props & { open: boolean; onOpenChange(open: boolean): void; trigger?: ReactNode }): ReactNode {
  return (
    <Radix.Root open={open} onOpenChange={onOpenChange}>
      {trigger && <Radix.Trigger asChild>{trigger}</Radix.Trigger>}
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 overflow-y-auto bg-black/45 px-3 py-[8vh]">
          <Radix.Content
            {...(about ? {} : { "aria-describedby": undefined })}
            className="card relative mx-auto flex max-w-2xl flex-col gap-3 p-5 shadow-xl"
          >
            <div className="pr-8">
              <Radix.Title className="text-base font-semibold">{title}</Radix.Title>
              {about && <Radix.Description className="text-muted">{about}</Radix.Description>}
            </div>
            {children}
            <Radix.Close aria-label="Close" className="absolute top-4 right-4 rounded p-1 text-muted hover:bg-sunken">
              <X aria-hidden className="size-4" />
            </Radix.Close>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function DialogButton({
  button,
  className = "button",
  label,
  onOpen,
  children,
  ...props
}: Omit<Props, "children"> & {
  button: ReactNode;
  className?: string;
  label?: string;
  onOpen?(): void;
  children(close: () => void): ReactNode;
}): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Dialog
      {...props}
      open={open}
      onOpenChange={setOpen}
      trigger={
        <button type="button" aria-label={label} className={className} disabled={!useHydrated()} onClick={onOpen}>
          {button}
        </button>
      }
    >
      {open && children(() => setOpen(false))}
    </Dialog>
  );
}
