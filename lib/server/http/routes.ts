/** A route handler in `app/`. */
export interface RouteHandler {
  /** As its folder is named, such as `/api/v1/findings/[id]`. */
  readonly path: string;
  readonly methods: readonly string[];
}

/** What the build found in the dashboard. */
export interface Routes {
  readonly handlers: readonly RouteHandler[];
  /** The path of every static file. */
  readonly assets: readonly string[];
}

export function isApiPath(pathname: string): boolean {
  return pathname === '/api' || pathname.startsWith('/api/');
}

/** The methods that a path takes: none if it is an API path that does not exist. */
export function methodsAt(pathname: string, handlers: readonly RouteHandler[]): readonly string[] {
  const handler =
    handlers.find(({ path }) => path === pathname) ??
    handlers.find(({ path }) => patternOf(path).test(pathname));
  if (!handler) return isApiPath(pathname) ? [] : ['GET', 'HEAD'];
  return handler.methods.includes('GET') ? [...handler.methods, 'HEAD'] : handler.methods;
}

/** A `[name]` stands for one segment. No handler has a catch-all `[...name]`. */
function patternOf(path: string): RegExp {
  return new RegExp(`^${path.replaceAll(/\[\w+\]/g, '[^/]+')}$`);
}
