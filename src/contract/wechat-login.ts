/** WeChat wants these parameters in exactly this order. With this scope it asks the visitor nothing. */
export function loginLinkOf(loginUrl: string, returnUrl: string, state: string): string {
  const query = new URLSearchParams({ redirect_uri: returnUrl, response_type: 'code', scope: 'snsapi_base', state });
  return `${loginUrl}&${query}#wechat_redirect`;
}
