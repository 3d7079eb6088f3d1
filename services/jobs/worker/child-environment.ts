/** What it takes to find Python and the sandbox, to reach the package index, to trust its certificate, and to screen. */
const KEPT =
  /^(PATH|HOME|TMPDIR|LANG|XDG_(CONFIG|DATA)_HOME|PYENV_ROOT|(FIXBOND_)?DOCKER_HOST|FIXBOND_(CONTAINER_RUNTIME|STRENGTH_SECONDS)|FIXBOND_MICROVM_(KERNEL|ACCELERATOR)|UV_(?!PUBLISH)\w+|PIP_\w+|NETRC|SSL_(CERT_(FILE|DIR)|CLIENT_CERT)|REQUESTS_CA_BUNDLE|NODE_EXTRA_CA_CERTS|(HTTPS?|ALL|NO)_PROXY|(https?|all|no)_proxy)$/;

/** An allow-list, since the parent's environment holds the database's login, an RPC URL and who knows what else. */
export function childEnvironment(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(env).filter(([name]) => KEPT.test(name)));
}
