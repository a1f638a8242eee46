import type { Metadata } from 'next';
import { preloaded } from '@/app/preloaded';
import { WhatIfPage } from '@/components/what-if/WhatIfPage';

export const metadata: Metadata = { title: 'What if' };

export default preloaded(WhatIfPage, 'whatIf');
