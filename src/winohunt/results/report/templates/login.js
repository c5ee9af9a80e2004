const next = location.pathname + location.search + location.hash;
location.replace(`${document.getElementById("login").href}?${new URLSearchParams({ next })}`);
