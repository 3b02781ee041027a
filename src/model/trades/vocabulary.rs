//! The words by which a name says its trade, in the main European languages.
//!
//! A word must match whole, with or without a plural ending. German, Dutch, the Nordic languages and Finnish join
//! words into one, so a `*` lets an entry start or end a longer word. Entries have no accents.

use crate::model::ServiceTrade;

/// Fixtures that have a drain, for those that are exported with no class.
pub const FIXTURE_WORDS: &str = "wc toilet closet urinal basin washbasin sink lavatory bath bathtub shower bidet waschtisch* \
    waschbecken* spule dusche* wastafel* lavabo evier inodoro";

/// The first list with a word in the name decides, so a cable duct is electrical and a ventilation pipe is a duct.
const WORDS: [(ServiceTrade, &str); 4] = [
    (
        ServiceTrade::Electrical,
        "cable cabling tray trunking conduit busbar busway light lighting lamp luminaire downlight electric electrical \
         electricity outlet receptacle socket switch switchboard junctionbox panelboard transformer \
         kabel* *kabel elektr* *leuchte leuchten* beleuchtung* steckdose* *schalter leerrohr* stromschiene* \
         verlichting* armatuur wandcontactdoos schakelaar electrique electricite eclairage goulotte prise interrupteur \
         bandeja luminaria electrico electrica electricidad enchufe iluminacion cavo cavi cavidotto passerella \
         lampada elettrico elettrica eletrica eletrico eletroduto eletrocalha cabo belysning* kaapeli* valaisin* sahko* \
         korytko oprawa",
    ),
    (
        ServiceTrade::Ducts,
        "duct ductwork ducting damper fan diffuser register grille grill louvre louver vav ahu silencer attenuator \
         ventilation ventilacion ventilazione ventilacao ventilatie* ventilations* ventilasjon* \
         luftung* lueftung* *luftkanal luftkanal* luftleitung* luftdurchlass* luftauslass* zuluft* abluft* fortluft* \
         aussenluft* wickelfalz* ventilator* brandschutzklappe* schalldampfer* rlt lucht* *rooster \
         gaine diffuseur ventilateur vmc conducto difusor rejilla ventilador condotto condotta diffusore griglia \
         duto conduta tilluft* franluft* ilmanvaihto* wentylac*",
    ),
    (
        ServiceTrade::Pipes,
        "pipe piping pipework tube valve pump boiler sanitary tank radiator sprinkler waste drain drainage sink toilet \
         lavatory urinal basin shower plumbing heating hydrant \
         rohr* *rohr *ventil *pumpe heizkorper* heizung* sanitar* abwasser* trinkwasser* waschtisch* \
         leiding* *leiding buis buizen *pomp riolering* afsluiter tuyau tuyaux tuyauterie canalisation vanne pompe \
         plomberie chauffage radiateur lavabo tuberia tubo valvula bomba fontaneria saneamiento radiador \
         tubazione tubazioni tubi valvola pompa tubulacao tubagem ror putki* *putki rura zawor",
    ),
    // These are ducts only if nothing else is said: a sewer and a cable can have a channel too.
    (ServiceTrade::Ducts, "hvac air kanal* *kanal kanaal* *kanaal kanalen canale kanava* *kanava"),
];
const PLURAL_ENDINGS: [&str; 6] = ["", "s", "es", "e", "en", "n"];
const UNACCENTED: [(&str, char); 8] = [
    ("àáâãäåą", 'a'),
    ("çćč", 'c'),
    ("èéêëę", 'e'),
    ("ìíîï", 'i'),
    ("ł", 'l'),
    ("ñń", 'n'),
    ("òóôõöø", 'o'),
    ("ùúûü", 'u'),
];

/// The words of a name, in lower case without accents. A capital after a small letter starts a new one.
fn words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut follows_small = false;
    // Some systems write an accent as a mark of its own, after its letter.
    for letter in name.chars().filter(|letter| !('\u{300}'..='\u{36f}').contains(letter)) {
        if !letter.is_alphabetic() || (letter.is_uppercase() && follows_small) {
            words.push(String::new());
        }
        follows_small = letter.is_lowercase();
        if let Some(word) = words.last_mut()
            && letter.is_alphabetic()
        {
            let plain =
                |small: char| UNACCENTED.iter().find(|(forms, _)| forms.contains(small)).map_or(small, |found| found.1);
            word.extend(letter.to_lowercase().map(plain));
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

fn matches(entry: &str, word: &str) -> bool {
    if let Some(start) = entry.strip_suffix('*') {
        return word.starts_with(start);
    }
    let mut singulars = PLURAL_ENDINGS.iter().filter_map(|ending| word.strip_suffix(ending));
    match entry.strip_prefix('*') {
        Some(end) => singulars.any(|singular| singular.ends_with(end)),
        None => singulars.any(|singular| singular == entry),
    }
}

/// Whether a name has any of these entries, which are parted by spaces.
pub fn has_word(name: &str, entries: &str) -> bool {
    says(&words(name), entries)
}

fn says(words: &[String], entries: &str) -> bool {
    !words.is_empty() && entries.split(' ').any(|entry| words.iter().any(|word| matches(entry, word)))
}

pub fn service_in(name: &str) -> Option<ServiceTrade> {
    let words = words(name);
    WORDS.iter().find(|(_, entries)| says(&words, entries)).map(|(service, _)| *service)
}

/// The start of the class that the name of a bare segment or fitting implies.
pub fn class_in_name(name: &str) -> Option<&'static str> {
    Some(match service_in(name)? {
        ServiceTrade::Ducts => "IFCDUCT",
        ServiceTrade::Pipes => "IFCPIPE",
        ServiceTrade::Electrical => "IFCCABLECARRIER",
    })
}

#[cfg(test)]
mod tests {
    use super::{ServiceTrade, service_in};

    #[test]
    fn only_whole_words_count_in_any_language() {
        let named = [
            (
                Some(ServiceTrade::Ducts),
                "Round Duct:Taps|FlexDuct|Lüftungsrohr|Rechteckkanäle|Gaine 200|CONDUCTO|luchtkanaal",
            ),
            (
                Some(ServiceTrade::Pipes),
                "Pipe reduction|tubería|tuberi\u{301}a|Tuyaux|Kupferrohre|Rohrbogen|rør|Air valve",
            ),
            (Some(ServiceTrade::Electrical), "Cable duct|Kabelkanal|Chemin de câbles|Bandeja|Deckenleuchten|M_Lights"),
            (None, "reduction|Product 12|conductor|Infant|Skylight|Piper|Error|Stair|IfcFlowSegment|"),
        ];
        for (service, names) in named {
            for name in names.split('|') {
                assert_eq!(service_in(name), service, "{name}");
            }
        }
    }
}
