#!/usr/bin/env node
import { startCommand } from "./script.ts";

startCommand();
