import { render } from "preact";
import { App } from "./frame/app.tsx";
import { followVisualViewport } from "./frame/viewport.ts";
import { stayConnected } from "./link/live.ts";
import { takeTokenFromAddress } from "./link/pairing.ts";
import { keepMapFresh } from "./link/site-map.ts";
import { stopOnEscape } from "./link/stop.ts";

stopOnEscape();
takeTokenFromAddress();
addEventListener("hashchange", takeTokenFromAddress);
stayConnected();
keepMapFresh();
followVisualViewport();
render(<App />, document.body);
