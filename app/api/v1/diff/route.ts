import { api } from '@/lib/server/runtime';

export function POST(request: Request): Promise<Response> {
  return api().diff(request);
}

export function GET(request: Request): Promise<Response> {
  return api().diff(request);
}
