//! The modules that a shell has loaded, and those that it may have.

use super::commands::stands_for_another;
use super::find::Module;
use super::outcome::{Doubt, Fault, Outcome, Problem, Skip};
use crate::model::{Listing, Modules};
use crate::text::nearest;

struct Held<'a> {
    /// Lmod looks this up again whenever the hierarchy changes.
    typed: String,
    name: &'a str,
    /// `None` while it is inactive, for lack of what it needs.
    module: Option<Module<'a>>,
}

pub struct Session<'a> {
    modules: &'a Modules,
    held: Vec<Held<'a>>,
    /// Loaded by a modulefile, in a branch, or by a line that has been reported.
    possible: Vec<Module<'a>>,
    /// Why any listed module may be loaded.
    any_loaded: Option<Skip>,
    /// Why nothing at all can be told.
    pub lost: Option<Skip>,
    follows_other_lines: bool,
    /// Whether a line may not have run, so that what it unloads may still be loaded.
    pub is_forked: bool,
    is_purged: bool,
}

impl<'a> Session<'a> {
    pub fn at_login(modules: &'a Modules) -> Self {
        let mut session = Self {
            modules,
            held: Vec::new(),
            possible: Vec::new(),
            any_loaded: None,
            lost: None,
            follows_other_lines: false,
            is_forked: false,
            is_purged: false,
        };
        session.log_in();
        session
    }

    pub fn log_in(&mut self) {
        let modules = self.modules;
        let lost = self.lost.take();
        for typed in modules.login.iter().flatten() {
            self.load(typed);
        }
        // The listing was made after login, and so has whatever these modules make available.
        (self.lost, self.is_purged) = (lost, false);
    }

    /// Lines that are not shown may have loaded any module, and replaced those that are held.
    pub fn follow_other_lines(&mut self) {
        let held = std::mem::take(&mut self.held);
        self.possible.extend(held.into_iter().filter_map(|held| held.module));
        self.follows_other_lines = true;
    }

    fn active(&self) -> impl Iterator<Item = Module<'a>> {
        self.held.iter().filter_map(|held| held.module)
    }

    fn has(&self, full_name: &str) -> bool {
        self.active().chain(self.possible.iter().copied()).any(|module| module.is(full_name))
    }

    fn is_available(&self, module: Module) -> bool {
        module.routes().any(|route| route.split_whitespace().all(|needed| self.has(needed)))
    }

    /// The loaded module that loading `full_name` would unload.
    fn rival(&self, full_name: &str) -> Option<Module<'a>> {
        let new = *self.modules.candidates(full_name).first()?;
        self.active().find(|old| !old.is(full_name) && excludes(new, *old))
    }

    pub fn load(&mut self, typed: &str) -> Outcome {
        let is_ignored =
            |name: &&String| typed.strip_prefix(*name).is_some_and(|it| it.is_empty() || it.starts_with('/'));
        let candidates = self.modules.candidates(typed);
        if let Some(name) = self.modules.ignore.iter().find(is_ignored) {
            self.any_loaded = Some(Skip::After(name.clone()));
            return Outcome::Skipped(Skip::Ignored(name.clone()));
        }
        if candidates.is_empty() && self.lost.is_none() && stands_for_another(typed) {
            self.lost = Some(Skip::Unread(typed.into()));
        }
        if let Some(skip) = &self.lost {
            return Outcome::Skipped(skip.clone());
        }
        let Some(&module) = candidates.iter().find(|module| self.is_available(**module)) else {
            return if candidates.is_empty() { self.missing(typed) } else { self.unavailable(typed, &candidates) };
        };
        // Which version a short name means depends on what else is loaded.
        let is_unsure = self.follows_other_lines || self.any_loaded.is_some() || !self.possible.is_empty();
        if is_unsure && !module.is(typed) && candidates.iter().any(|other| !other.entry.needs.is_empty()) {
            self.allow_for(candidates);
        }
        self.remove(|held| held.name == module.name || held.module.is_some_and(|old| excludes(module, old)));
        self.held.push(Held { typed: typed.into(), name: module.name, module: Some(module) });
        self.note_effects(module);
        self.settle();
        Outcome::Loads
    }

    fn note_effects(&mut self, module: Module<'a>) {
        let (modules, mut unread) = (self.modules, vec![module]);
        while let Some(next) = unread.pop() {
            if next.entry.opens_more {
                self.lost.get_or_insert_with(|| Skip::After(module.full_name()));
            }
            if next.entry.loads_more {
                self.any_loaded = Some(Skip::After(module.full_name()));
            }
            for loaded in next.entry.loads.iter().flat_map(|typed| modules.candidates(typed)) {
                if !self.possible.contains(&loaded) {
                    self.possible.push(loaded);
                    unread.push(loaded);
                }
            }
        }
    }

    fn allow_for(&mut self, modules: Vec<Module<'a>>) {
        for module in modules {
            if !self.possible.contains(&module) {
                self.possible.push(module);
                self.note_effects(module);
            }
        }
    }

    /// Lmod's `reloadAll`: each module gives way to its namesake in the new hierarchy, or becomes inactive.
    fn settle(&mut self) {
        for _ in 0..self.held.len() {
            let mut has_changed = false;
            for index in 0..self.held.len() {
                let candidates = self.modules.candidates(&self.held[index].typed);
                let module = candidates.into_iter().find(|module| self.is_available(*module));
                if module != std::mem::replace(&mut self.held[index].module, module) {
                    has_changed = true;
                    module.into_iter().for_each(|module| self.note_effects(module));
                }
            }
            if !has_changed {
                break;
            }
        }
    }

    fn remove(&mut self, is_removed: impl Fn(&Held<'a>) -> bool) {
        let removed = self.held.extract_if(.., |held| is_removed(held)).filter_map(|held| held.module).collect();
        if self.is_forked {
            self.allow_for(removed);
        }
    }

    pub fn unload(&mut self, typed: &str) {
        let typed = self.modules.unaliased(typed).to_owned();
        self.remove(|held| held.is_named(&typed) && !held.is_sticky());
        self.settle();
    }

    pub fn purge(&mut self, is_forced: bool) {
        self.remove(|held| is_forced || !held.is_sticky());
        if !self.is_forked {
            self.possible.retain(|module| module.entry.sticky && !is_forced);
            (self.any_loaded, self.follows_other_lines, self.is_purged) = (None, false, true);
            self.active().collect::<Vec<_>>().into_iter().for_each(|module| self.note_effects(module));
        }
        self.settle();
    }

    /// Lmod refuses to swap a module that is not loaded. Environment Modules just loads the new one.
    pub fn swap_out(&mut self, typed: &str) -> Option<Fault> {
        let candidates = self.modules.candidates(typed);
        let may_be_loaded = self.held.iter().any(|held| held.is_named(typed))
            || self.held.iter().any(|held| held.module.is_some_and(|module| candidates.contains(&module)))
            || candidates.iter().any(|module| self.possible.contains(module))
            || self.follows_other_lines
            || self.any_loaded.is_some()
            || self.lost.is_some()
            || stands_for_another(typed);
        self.unload(typed);
        let at_login = (self.modules.login.is_none() && !self.is_purged).then_some(Doubt::Login);
        let doubt = at_login.or_else(|| self.unread(|_| true));
        let fault = Fault { typed: typed.into(), problem: Problem::NothingToSwap, doubt };
        (self.modules.is_lmod() && !may_be_loaded).then_some(fault)
    }

    fn unread(&self, is_suspect: impl Fn(&Module) -> bool) -> Option<Doubt> {
        let suspect = self.active().filter(|_| !self.modules.read_modulefiles).filter(is_suspect).last()?;
        Some(Doubt::Unread(suspect.full_name()))
    }

    fn missing(&mut self, typed: &str) -> Outcome {
        let modules = self.modules;
        let is_whole = modules.listing == Listing::LmodSpider;
        if !is_whole && typed.split('/').any(|part| part.starts_with('.')) {
            self.any_loaded = Some(Skip::After(typed.into()));
            return Outcome::Skipped(Skip::Hidden);
        }
        let (problem, doubt) = if let Some((name, version)) = modules.split(modules.unaliased(typed)) {
            self.allow_for(modules.candidates(name));
            (Problem::UnknownVersion { others: modules.nearest_versions(name, version) }, None)
        } else {
            let name = typed.split('/').next().unwrap_or(typed);
            let visible = modules.packages.iter().filter(|(_, package)| package.visible().next().is_some());
            let names: Vec<&str> = visible.map(|(name, _)| name.as_str()).collect();
            let in_folder = names.iter().copied().find(|known| known.split('/').any(|part| part == name));
            let similar = in_folder.or_else(|| nearest(name, &names));
            self.allow_for(similar.map(|name| modules.candidates(name)).unwrap_or_default());
            let respelt = similar.map(|similar| {
                let whole = [similar, &typed[name.len()..]].concat();
                if modules.candidates(&whole).is_empty() { similar.to_owned() } else { whole }
            });
            let provider = modules.provider(name).filter(|_| !similar.is_some_and(|it| it.eq_ignore_ascii_case(name)));
            let problem = provider.map_or(Problem::UnknownName { nearest: respelt }, |of| Problem::Extension { of });
            (problem, self.unread(|_| !is_whole))
        };
        Outcome::Fails(Fault { typed: typed.into(), problem, doubt })
    }

    fn unavailable(&mut self, typed: &str, candidates: &[Module<'a>]) -> Outcome {
        let lacking = |route: &'a str| route.split_whitespace().filter(|needed| !self.has(needed));
        let rivals = |route: &'a str| lacking(route).filter_map(|needed| self.rival(needed));
        let routes = candidates.iter().flat_map(|module| module.routes());
        let route = routes.min_by_key(|route| (rivals(route).count(), lacking(route).count())).unwrap_or_default();
        let replaced: Vec<String> = rivals(route).map(Module::full_name).collect();
        // A module that is loaded under another compiler must be loaded again.
        let first: Vec<String> = route.split_whitespace().skip_while(|it| self.has(it)).map(String::from).collect();

        let earlier = (self.follows_other_lines && replaced.is_empty()).then_some(Skip::EarlierLines);
        if let Some(skip) = self.any_loaded.clone().or(earlier) {
            self.allow_for(candidates.to_vec());
            return Outcome::Skipped(skip);
        }
        // A compiler or an MPI does not load another, but an application may load both.
        let mut all_routes = Vec::new();
        if !self.modules.read_modulefiles {
            all_routes.extend(self.modules.packages.values().flat_map(|it| &it.versions).flat_map(|it| &it.needs));
        }
        let doubt = self.unread(|it| !all_routes.iter().flat_map(|route| route.split(' ')).any(|name| it.is(name)));
        let modules = self.modules;
        self.allow_for(first.iter().flat_map(|name| modules.candidates(name)).chain(candidates.to_vec()).collect());
        Outcome::Fails(Fault { typed: typed.into(), problem: Problem::Unavailable { first, replaced }, doubt })
    }
}

impl Held<'_> {
    fn is_named(&self, typed: &str) -> bool {
        self.name == typed || self.typed == typed || self.module.is_some_and(|module| module.is(typed))
    }

    fn is_sticky(&self) -> bool {
        self.module.is_some_and(|module| module.entry.sticky)
    }
}

fn excludes(new: Module, old: Module) -> bool {
    new.name == old.name || new.entry.family.is_some() && new.entry.family == old.entry.family
}
