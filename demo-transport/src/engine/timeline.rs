//! What is waiting for the clock. Ties run in the order in which they were set.

use std::collections::BTreeMap;

use super::script::Script;
use crate::wire::{Exchange, Millis};

type Slot = (Millis, u64);

pub enum Task {
    Play(Exchange, Script),
    HandlerTimer(u32),
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Owner {
    Exchange(Exchange),
    HandlerTimer(u32),
}

impl Task {
    fn owner(&self) -> Owner {
        match *self {
            Self::Play(id, _) => Owner::Exchange(id),
            Self::HandlerTimer(timer) => Owner::HandlerTimer(timer),
        }
    }
}

#[derive(Default)]
pub struct Timeline {
    tasks: BTreeMap<Slot, Task>,
    by_owner: std::collections::BTreeSet<(Owner, Slot)>,
    count: u64,
}

impl Timeline {
    pub fn set(&mut self, at: Millis, task: Task) {
        self.count += 1;
        self.by_owner.insert((task.owner(), (at, self.count)));
        self.tasks.insert((at, self.count), task);
    }

    pub fn cancel(&mut self, owner: Owner) {
        for (_, slot) in self.by_owner.extract_if((owner, (0, 0))..=(owner, (Millis::MAX, u64::MAX)), |_| true) {
            self.tasks.remove(&slot);
        }
    }

    pub fn deadline(&self) -> Option<Millis> {
        self.tasks.first_key_value().map(|((at, _), _)| *at)
    }

    pub fn take_due(&mut self, now: Millis) -> Option<(Millis, Task)> {
        let (slot, task) = self.tasks.first_entry().filter(|first| first.key().0 <= now)?.remove_entry();
        self.by_owner.remove(&(task.owner(), slot));
        Some((slot.0, task))
    }
}
