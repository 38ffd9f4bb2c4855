package dev.freshet.testkit.simulator;

import dev.freshet.testkit.schedule.Choices;
import dev.freshet.testkit.schedule.Scheduler;
import java.util.ArrayList;
import java.util.List;

/** The parts of one run. */
final class World {
  final Scheduler scheduler;
  final Choices choices;
  final Scenario scenario;
  final Timeline timeline;
  final Tally tally = new Tally();
  final List<Member> members = new ArrayList<>();
  final History history;
  final Hazards hazards;
  final Servers servers;
  final ModelDatabase database;
  final ModelFollower follower;
  final Clients clients;
  final Alarms alarms;

  World(Scheduler scheduler, Scenario scenario, boolean withTimeline) {
    this.scheduler = scheduler;
    this.choices = scheduler.choices();
    this.scenario = scenario;
    this.timeline = new Timeline(scheduler, withTimeline);
    this.history = new History(this);
    this.hazards = new Hazards(this, scenario);
    this.servers = new Servers(this, scheduler, scenario);
    this.database = new ModelDatabase(this);
    this.alarms = new Alarms(this);
    this.follower = new ModelFollower(this);
    this.clients = new Clients(this);
  }

  List<Member> living() {
    return members.stream().filter(Member::isAlive).toList();
  }
}
