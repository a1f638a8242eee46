import { preloaded } from '@/app/preloaded';
import { WhatIfPage } from '@/components/what-if/WhatIfPage';

export default preloaded(WhatIfPage, 'whatIf');
