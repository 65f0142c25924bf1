//! FastAPI, Flask and Django.

use super::{Report, routes};
use crate::sandbox::Sandbox;

const STOPS: (&str, &str) = (
    "app/stops.py",
    "from fastapi import APIRouter\nrouter = APIRouter(prefix='/stops')\n@router.get('/near')\ndef near(): pass\n",
);

#[test]
fn fastapi_joins_the_prefixes_of_routers_in_other_files() {
    let main = "from fastapi import FastAPI, APIRouter\nfrom app import stops\nfrom app.config import settings\n\
        app = FastAPI()\napi = APIRouter()\napi.include_router(stops.router)\n\
        app.include_router(api, prefix=f'{settings.ROOT}/v1')\n\
        @app.api_route('/', methods=['GET', 'POST'])\ndef home(): pass\n@mock.patch('a.b')\ndef other(): pass\n";
    let config = "class Settings:\n    ROOT: str = '/api'\nsettings = Settings()\n";
    assert_eq!(
        routes(&[STOPS, ("app/__init__.py", ""), ("app/main.py", main), ("app/config.py", config)]),
        ["GET / home", "POST / home", "GET /api/v1/stops/near near"]
    );
}

#[test]
fn a_router_that_nothing_mounts_is_reported() {
    let sandbox = Sandbox::new(&[STOPS, ("app/main.py", "from fastapi import FastAPI\napp = FastAPI()\n")]);
    let ran = sandbox.run(&["dictionary", "--table", "routes"]);
    assert!(ran.stdout.contains("/stops/near"), "{}", ran.stdout);
    assert!(ran.stderr.contains("app/stops.py:2: no code was found that mounts"), "{}", ran.stderr);
}

#[test]
fn flask_takes_the_prefix_from_the_registration_and_verbs_from_a_class() {
    let factory = "from flask import Flask\ndef create():\n    app = Flask(__name__)\n    from app.auth import bp as auth\n    \
        app.register_blueprint(auth, url_prefix='/auth')\n    return app\n";
    let auth = "from flask import Blueprint\nbp = Blueprint('auth', __name__, url_prefix='/old')\n\
        @bp.route('/in', methods=['POST'])\ndef enter(): pass\n\
        class Me(MethodView):\n    def get(self): pass\n    def put(self): pass\n\
        bp.add_url_rule('/me', view_func=Me.as_view('me'))\n";
    assert_eq!(
        routes(&[("app/__init__.py", factory), ("app/auth.py", auth)]),
        ["POST /auth/in enter", "GET /auth/me get", "PUT /auth/me put"]
    );
}

#[test]
fn django_follows_includes_to_views_and_view_sets() {
    let root =
        "from django.urls import include, path\nurlpatterns = [path('trips/', include('trips.urls'))]\n";
    let urls = "from django.urls import *\nfrom . import views\nrouter = DefaultRouter()\nrouter.register('coaches', views.Coaches)\n\
        one = [path('', views.show), re_path(r'^stop/(?P<n>\\d+)$', login_required(views.Stops.as_view()))]\n\
        urlpatterns = [path('<int:pk>/', include(one)), path('add/', views.add)]\nurlpatterns += router.urls\n";
    let views = "from django.views import generic\ndef show(request): pass\n@require_POST\ndef add(request): pass\n\
        class Stops(generic.ListView): pass\nclass Coaches(viewsets.ReadOnlyModelViewSet):\n    \
        @action(detail=True, methods=['post'])\n    def wash(self): pass\n";
    assert_eq!(
        routes(&[
            ("site/urls.py", root),
            ("trips/__init__.py", ""),
            ("trips/urls.py", urls),
            ("trips/views.py", views)
        ]),
        [
            "ANY /trips/<int:pk>/ show",
            "GET /trips/<int:pk>/stop/<n> Stops",
            "POST /trips/add/ add",
            "GET /trips/coaches/ Coaches",
            "GET /trips/coaches/<pk>/ Coaches",
            "POST /trips/coaches/<pk>/wash/ wash",
        ]
    );
}

#[test]
fn a_prefix_that_is_set_only_in_some_cases_has_its_usual_value() {
    let urls = "root = 'shop/'\nif site:\n    root = site.path\nurlpatterns = [path(f'{root}cart', cart)]\n";
    assert_eq!(routes(&[("urls.py", urls)]), ["ANY /shop/cart cart"]);
}

#[test]
fn django_models_are_found_by_their_names_in_strings() {
    let trips = "from django.db import models\nclass Trip(models.Model):\n    coach = models.ForeignKey('fleet.Coach')\n    \
        stops = models.ManyToManyField(to='Stop')\n    by = models.ForeignKey('auth.Driver')\nclass Stop(models.Model): pass\n";
    let fleet =
        "from django.db import models\nclass Coach(models.Model): pass\nclass Driver(models.Model): pass\n";
    let report = Report::of(&[("trips/models.py", trips), ("fleet/models/coach.py", fleet)]);
    assert_eq!(report.used_names("::Trip"), ["Coach", "Stop"]);
}

#[test]
fn sqlalchemy_models_are_found_by_their_names_in_strings() {
    let trip = "class Trip(Base):\n    coach = relationship('Coach')\n";
    let report =
        Report::of(&[("trip.py", trip), ("fleet.py", "class Coach(Base):\n    id = Column(Integer)\n")]);
    assert_eq!(report.used_names("::Trip"), ["Coach"]);
}

#[test]
fn tasks_and_hooks_are_not_unused() {
    let source = "@shared_task\ndef mail(): pass\n@app.errorhandler(404)\ndef lost(e): pass\n@cache\ndef dead(): pass\n";
    let report = Report::of(&[("jobs.py", source)]);
    assert_eq!(report.unused_names(), ["dead"]);
    assert_eq!(report.component("::mail")["entry_point"], "background task mail");
}
