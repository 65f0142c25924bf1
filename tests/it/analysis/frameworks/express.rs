//! Express.

use super::routes;

#[test]
fn routers_are_followed_through_modules_and_chains() {
    let app = "const express = require('express'); const config = require('./config'); const app = express();\n\
        app.use(cors()); app.use(config.api.prefix, auth, require('./orders'));\n\
        app.get('/ping', (req, res) => { cache.get('key', done); axios.get('/other', options); app.get('env'); });";
    let orders = "const router = require('express').Router(); const c = require('./controller');\n\
        router.route('/orders/:id').get(guard(c.show)).delete(function drop() {});\nmodule.exports = router;";
    assert_eq!(
        routes(&[
            ("app.js", app),
            ("orders.js", orders),
            ("config.js", "module.exports = { api: { prefix: '/api' } };"),
            ("controller.js", "exports.show = (req, res) => {};"),
        ]),
        ["DELETE /api/orders/:id drop", "GET /api/orders/:id show", "GET /ping (anonymous)"]
    );
}

#[test]
fn routers_are_followed_into_and_out_of_functions() {
    let main = "import express from 'express'; import api from './api'; const app = express(); app.use('/v1', api());";
    let api = "import { Router } from 'express'; import { addStops } from './stops';\n\
        export default () => { const all = Router(); addStops(all); return all; };";
    let stops = "export function addStops(r: Router) { r.post(`/stops`, list); }\nfunction list() {}";
    assert_eq!(routes(&[("main.ts", main), ("api.ts", api), ("stops.ts", stops)]), ["POST /v1/stops list"]);
}

#[test]
fn a_table_of_routers_is_mounted_row_by_row() {
    let table = "const app = express(), a = Router(), b = Router(); a.get('/', x); b.get('/', y);\n\
        const all = [{ path: '/a', route: a }, { path: '/b', route: b }];";
    for each in [
        "all.forEach((it) => app.use(it.path, it.route));",
        "for (const { path, route } of all) app.use(path, route);",
    ] {
        assert_eq!(routes(&[("app.js", &format!("{table}{each}"))]), ["GET /a x", "GET /b y"]);
    }
}

#[test]
fn routers_that_are_mounted_on_one_another_come_to_an_end() {
    let source =
        "const a = Router(), b = Router(); a.use('/b', b); b.use('/a', a); b.get('/x', function x() {});";
    assert_eq!(routes(&[("app.js", source)]), ["GET /b/x x"]);
}

#[test]
fn a_file_that_only_schedules_a_job_is_a_way_in() {
    let source = "const schedule = require('node-schedule'); schedule.scheduleJob('0 2 * * *', run);";
    let rows = super::table(&[("night.js", source)], "entry-points");
    assert!(rows.iter().any(|row| row.to_string().contains("0 2 * * *")), "{rows:?}");
}
