import { preloaded } from '@/app/preloaded';
import { MatrixPage } from '@/components/matrix/MatrixPage';

export default preloaded(MatrixPage, 'matrix', 'cell');
