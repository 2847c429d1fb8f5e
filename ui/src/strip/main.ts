// The entry point of the strip's window.
import "../styles/index.css";
import { refreshOnChanges } from "../api/cache";
import { mount } from "../mount";
import { Strip } from "./Strip";

refreshOnChanges();
mount(Strip);
