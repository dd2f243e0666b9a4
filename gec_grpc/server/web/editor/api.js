// Calls the gateway. The key lasts as long as the tab, and is never a cookie.

export const UNAUTHENTICATED = 16;

export const key = {
  get: () => sessionStorage.getItem("key"),
  set: (value) => sessionStorage.setItem("key", value),
  clear: () => sessionStorage.removeItem("key"),
};

export async function call(method, request = {}, { signal, as = key.get() } = {}) {
  const response = await fetch(`api/${method}`, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(as && { Authorization: `Bearer ${as}` }) },
    body: JSON.stringify(request),
    signal,
  });
  if (response.ok) return response.json();
  const failure = await response.json().catch(() => ({ message: response.statusText }));
  throw Object.assign(new Error(failure.message), { code: failure.code });
}
