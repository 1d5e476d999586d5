//! Every YAML and TOML example in the manual must pass `backlot check`.

use std::fs;
use std::path::PathBuf;

use regex::Regex;

use crate::support::{Project, Run, repository};

struct Example {
    place: String,
    language: String,
    text: String,
}

fn examples(page: PathBuf) -> Vec<Example> {
    let text = fs::read_to_string(&page).unwrap_or_default();
    let fenced = Regex::new(r"(?ms)^ *```(ya?ml|toml)\n(.*?)^ *```").unwrap();
    let example = |found: regex::Captures| Example {
        place: format!("{}:{}", page.display(), text[..found.get(2).unwrap().start()].lines().count()),
        language: found[1].to_owned(),
        text: found[2].to_owned(),
    };
    fenced.captures_iter(&text).map(example).collect()
}

impl Example {
    fn has_key(&self, keys: &str) -> bool {
        Regex::new(&format!("(?m)^({keys}):")).unwrap().is_match(&self.text)
    }

    /// The file that a first line such as `# scenarios/_add.yaml` names.
    fn named_file(&self) -> Option<&str> {
        self.text.lines().next()?.strip_prefix("# ").filter(|name| name.ends_with(".yaml") && !name.contains(' '))
    }

    /// The file that it is, or is a part of, with what it leaves out.
    fn completed(&self) -> (&str, String) {
        let text = &self.text;
        let (file, text) = match self.language.as_str() {
            "toml" if text.contains("[client") => ("backlot.toml", text.clone()),
            "toml" => ("backlot.toml", format!("{text}[client]\ndist = 'dist'")),
            _ if self.has_key("now|owns|state|routes|handlers") => ("fixtures/session.yaml", text.clone()),
            _ if self.has_key("steps") => ("scenarios/a.yaml", text.clone()),
            _ if text.trim_start().starts_with("- ") => {
                let indent = &text[..text.find('-').unwrap()];
                ("scenarios/a.yaml", format!("steps:\n{indent}- open: /\n{text}"))
            }
            _ => ("scenarios/a.yaml", format!("{text}steps: [open: /]")),
        };
        (self.named_file().unwrap_or(file), text)
    }

    /// Beside it stand the flows that its page shows, and a stand-in for each other file that it names.
    fn check(&self, page: &[Example]) -> Run {
        let project = Project::new("-- scenarios/a.yaml --\nsteps: [open: /]\n-- fixtures/session.yaml --\nstate: {}");
        let (file, text) = self.completed();
        for named in Regex::new(r"(?:file|handlers|flow): /?([\w./-]+)").unwrap().captures_iter(&text) {
            let extension = if named[1].starts_with('_') { ".yaml" } else { "" };
            let folder = file.rsplit_once('/').map_or(".", |(folder, _)| folder);
            project.write(&format!("{folder}/{}{extension}", &named[1]), "steps: [open: /]");
        }
        for flow in page {
            flow.named_file().filter(|name| name.contains("/_")).inspect(|name| project.write(name, &flow.text));
        }
        project.write(file, text);
        project.backlot(&["check"])
    }
}

#[test]
fn every_example_passes_check() {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let (mut checked, mut wrong) = (0, Vec::new());
    for page in pages.chain([repository().join("README.md")]).map(examples) {
        // A CI workflow is another program's YAML.
        for example in page.iter().filter(|example| !example.has_key("jobs") && !example.text.contains("uses: ")) {
            let run = example.check(&page);
            checked += 1;
            wrong.extend((run.code != Some(0)).then(|| format!("{}\n{}", example.place, run.output)));
        }
    }
    assert!(checked > 20, "only {checked} examples were found");
    assert!(wrong.is_empty(), "{} of {checked} examples:\n\n{}", wrong.len(), wrong.join("\n"));
}
