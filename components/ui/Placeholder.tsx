import type { ReactNode } from 'react';

interface Props {
  title: string;
  isPage?: boolean;
  role?: 'alert' | 'status';
  children?: ReactNode;
}

/** Stands where content would be, and says why there is none. */
export function Placeholder({ title, isPage, role, children }: Props): ReactNode {
  const Heading = isPage ? 'h1' : 'h2';
  return (
    <div
      role={role}
      className={`mx-auto max-w-xl space-y-2 px-5 text-center text-muted ${isPage ? 'py-24' : 'py-12'}`}
    >
      <Heading className="text-[16px] font-semibold text-ink">{title}</Heading>
      {children}
    </div>
  );
}
