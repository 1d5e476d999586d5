// Compiled in the browser. Plain fields reach the page only through zone.js, which patches timers and promises.
import "zone.js";
import "@angular/compiler";
import { HttpClient, provideHttpClient } from "@angular/common/http";
import { Component, inject, provideZoneChangeDetection } from "@angular/core";
import { FormControl, ReactiveFormsModule } from "@angular/forms";
import { bootstrapApplication } from "@angular/platform-browser";
import { ActivatedRoute, provideRouter, RouterLink, RouterOutlet } from "@angular/router";
import { debounceTime, retry, startWith, switchMap } from "rxjs";

class Search {
  query = new FormControl("");
  ships = [];

  constructor() {
    const http = inject(HttpClient);
    const search = (q) => http.get("/api/ships", { params: { q } }).pipe(retry({ count: 1, delay: 2000 }));
    this.query.valueChanges
      .pipe(debounceTime(300), startWith(""), switchMap(search))
      .subscribe((ships) => (this.ships = ships));
  }
}
Component({
  selector: "app-search",
  imports: [ReactiveFormsModule, RouterLink],
  template: `<input aria-label="Search" [formControl]="query" />
    @for (ship of ships; track ship.id) { <p><a [routerLink]="['/ships', ship.id]">{{ ship.name }}</a></p> }`,
})(Search);

class Ship {
  name = "";
  seconds = 0;

  constructor() {
    const { id } = inject(ActivatedRoute).snapshot.params;
    void fetch(`/api/ships/${id}`)
      .then((reply) => reply.json())
      .then((ship) => (this.name = ship.name));
    setInterval(() => this.seconds++, 1000);
  }
}
Component({ selector: "app-ship", template: "<h1>{{ name }}</h1><p>Seen for {{ seconds }} s</p>" })(Ship);

const Root = Component({ selector: "app-root", imports: [RouterOutlet], template: "<router-outlet />" })(class {});
const routes = [
  { path: "", component: Search },
  { path: "ships/:id", component: Ship },
];
void bootstrapApplication(Root, {
  providers: [provideZoneChangeDetection(), provideHttpClient(), provideRouter(routes)],
});
