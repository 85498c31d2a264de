// Package stock has the standing words of old newspapers, which a corpus of books lacks: those of
// mastheads, adverts and price lists.
package stock

import (
	"fmt"
	"strings"
	"time"
)

// Words are those of one language. In a form, # stands for any digit and 1 for any but 0, and a
// name in braces for a value.
type Words struct {
	Titles, Towns, Mottoes  []string
	Volumes, Numbers, Costs []string // forms for a masthead's date line
	Openings                []string // of a small advert
	Cries, Links            []string // the large and the small lines of a display
	Goods, Prices           []string
	Firms, Addresses        []string
	Tables, Heads           []string // titles of tables, and of their columns

	days, months []string
	date         string // the form of weekday, day, month and year
}

// Date writes a day as a masthead does.
func (w *Words) Date(day time.Time) string {
	return fmt.Sprintf(w.date, w.days[day.Weekday()], day.Day(), w.months[day.Month()-1], day.Year())
}

// Characters are all that the words have beyond ASCII.
const Characters = "äöüßéèêàçîûÄÖÜÉÈÊÀÇÎÛ£’"

// Of returns the words of a language, or nil.
func Of(language string) *Words { return languages[language] }

func list(text string) []string { return strings.Split(strings.ReplaceAll(text, "\n\t\t\t", "|"), "|") }

var languages = map[string]*Words{
	"en": {
		Titles: list(`The {town} Gazette.|The {town} Daily Herald.|{town} Evening Post.|The {town} Courier.|The Morning Advertiser.
			{town} Weekly Journal.|The {town} Mercury.|The Daily Intelligencer.|{town} Chronicle.|The Evening Bulletin.`),
		Towns:   list(`Albany|Bristol|Charleston|Dover|Halifax|Kingston|Lancaster|Newport|Norfolk|Portland|Richmond|Salem|York`),
		Mottoes: list(`And General Advertiser.|Published every morning, Sundays excepted.|A Journal of News, Commerce and Literature.`),
		Volumes: list(`Vol. {volume}.|Volume {volume}.|Vol. {volume}.—No. {number}.`),
		Numbers: list(`No. {number}.|Number {number}.`),
		Costs:   list(`Price Two Cents.|Price Five Cents.|Price One Penny.|Price Threepence.|$1.00 per annum.`),
		Openings: list(`Wanted|For sale|To let|Lost|Found|Notice|For rent|Just received|Strayed or stolen|To be sold|Removal|Boarding
			Public auction|For freight or passage|Ten dollars reward|Dissolution`),
		Cries: list(`Great Sale!|New Goods!|Auction.|Notice.|Selling Off!|Just Arrived|Bargains!|Grand Concert.|Fire Insurance.|Theatre.
			$1## Reward.|Money to Loan.|Steam Packet Line.|Cheap for Cash!`),
		Links: list(`Dealer in|Wholesale and retail|Manufacturers of|A large assortment of|At the lowest prices.|Constantly on hand|Also,
			Established {century}##.|Call and examine.|Importers of`),
		Goods: list(`Boots and Shoes|Dry Goods|Hardware|Groceries|Flour|Wheat|Oats|Butter|Coffee|Sugar|Molasses|Tobacco|Cotton|Coal|Lumber
			Carpets|Pianos|Watches|Clothing|Hats and Caps|Stoves|Furniture|Wines|Teas|Soap|Candles|Pork|Wool|Pig Iron|Stationery`),
		Prices:    list(`$1.##|$1#.##|1#c.|1s. 1d.|£1 1s.|1.##`),
		Firms:     list(`{initial}. {name} & Co.|{initial}. {initial}. {name},|{name} & Sons,|{name} Bros.|{initial}. {name}, Agent.`),
		Addresses: list(`No. 1# {name} street.|1## Main Street, {town}.|Apply at 1# {name} Row.|Inquire at this office.|Opposite the Post Office.`),
		Tables:    list(`The Markets.|Prices Current.|Imports.|Closing Quotations.|Receipts for the Week.|Produce.`),
		Heads:     list(`Bid.|Asked.|High.|Low.|Total.|Tons.|Price.|Sales.|{century}##.`),
		days:      strings.Fields(`Sunday Monday Tuesday Wednesday Thursday Friday Saturday`),
		months:    strings.Fields(`January February March April May June July August September October November December`),
		date:      "%[1]s, %[3]s %[2]d, %[4]d",
	},
	"de": {
		Titles: list(`{town}er Zeitung.|{town}er Tagblatt.|{town}er Anzeiger.|Neue {town}er Nachrichten.|{town}er Wochenblatt.
			Allgemeine Zeitung.|{town}er Volksblatt.|Der {town}er Bote.`),
		Towns:   list(`Augsburg|Bern|Bonn|Danzig|Graz|Hamburg|Köln|Leipzig|Linz|Mainz|Prag|Salzburg|Ulm|Wien`),
		Mottoes: list(`Organ für Politik, Handel und Gewerbe.|Erscheint täglich mit Ausnahme der Sonn- und Feiertage.|Amts- und Intelligenzblatt.`),
		Volumes: list(`1#. Jahrgang.|Jahrgang 1#.`),
		Numbers: list(`Nr. {number}.|Nro. {number}.|Nummer {number}.`),
		Costs:   list(`Preis 5 Pfennig.|Preis 3 Kreuzer.|Vierteljährlich 1 Mark.|Einzeln 5 Rappen.`),
		Openings: list(`Gesucht|Zu verkaufen|Zu vermiethen|Verloren|Gefunden|Bekanntmachung|Anzeige|Warnung|Versteigerung|Danksagung
			Offene Stelle|Empfehlung`),
		Cries: list(`Ausverkauf!|Bekanntmachung.|Großes Konzert.|Versteigerung.|Geschäfts-Eröffnung.|Stadt-Theater.|Neu! Neu!|Achtung!
			Tanz-Musik.|Einladung.|Feuer-Versicherung.`),
		Links: list(`empfiehlt|zu den billigsten Preisen|in großer Auswahl|Soeben eingetroffen:|Lager von|Gegründet {century}##.|Anfang 8 Uhr.|sowie`),
		Goods: list(`Schuhwaaren|Kaffee|Zucker|Weizen|Roggen|Hafer|Gerste|Butter|Käse|Tabak|Cigarren|Kohlen|Bauholz|Möbel|Uhren|Leinwand
			Wolle|Seife|Weine|Bier|Kartoffeln|Nähmaschinen|Hüte|Eisenwaaren|Mehl|Erbsen`),
		Prices:    list(`1 M. 1#|1,##|1# Pf.|1 fl. 1# kr.|Fr. 1.##|1#,##`),
		Firms:     list(`{initial}. {name} u. Comp.|{initial}. {name}.|Gebrüder {name}.|{initial}. {name} Söhne.|Der Vorstand.`),
		Addresses: list(`Hauptstraße Nr. 1#.|{town}, Marktgasse 1#.|Näheres in der Expedition d. Bl.|Kirchplatz 1.`),
		Tables:    list(`Marktpreise.|Börsen-Kurse.|Fruchtpreise.|Einfuhr.|Wochenbericht.`),
		Heads:     list(`Geld.|Brief.|Preis.|Summe.|Ztr.|Mark.|Pf.|{century}##.`),
		days:      strings.Fields(`Sonntag Montag Dienstag Mittwoch Donnerstag Freitag Samstag`),
		months:    strings.Fields(`Januar Februar März April Mai Juni Juli August September Oktober November Dezember`),
		date:      "%s, den %d. %s %d",
	},
	"fr": {
		Titles:    list(`Journal de {town}|Le Courrier de {town}|Gazette de {town}|L’Écho de {town}|Le Petit Moniteur|La Tribune de {town}`),
		Towns:     list(`Bordeaux|Genève|Lausanne|Liège|Lille|Lyon|Nantes|Nîmes|Québec|Rouen|Toulouse`),
		Mottoes:   list(`Politique, commercial et littéraire|Paraissant tous les jours|Feuille d’annonces et d’avis divers`),
		Volumes:   list(`1#e année.`),
		Numbers:   list(`No {number}.|Numéro {number}.`),
		Costs:     list(`Cinq centimes.|Le numéro : 5 cent.|Un an : 1# francs.`),
		Openings:  list(`On demande|À vendre|À louer|Perdu|Avis|Vente publique|Occasion|À céder`),
		Cries:     list(`Grande Vente|Avis au Public|Liquidation|Nouveautés|Théâtre|Grand Concert|Prix Fixe`),
		Links:     list(`Gros et détail|Grand choix de|Prix modérés.|Maison fondée en {century}##|Fabrique de|Seul dépôt`),
		Goods:     list(`Chaussures|Café|Sucre|Blé|Avoine|Farine|Beurre|Vins|Tabac|Charbon|Meubles|Horlogerie|Soieries|Savon|Chocolat|Laines`),
		Prices:    list(`1 fr. ##|1# fr.|1#,##|1# c.`),
		Firms:     list(`{initial}. {name} et Cie|{name} frères|Maison {name}`),
		Addresses: list(`1#, rue {name}.|S’adresser au bureau du journal.|Place du Marché, 1, {town}.`),
		Tables:    list(`Cours des Marchés|Bourse|Mercuriale|Arrivages`),
		Heads:     list(`Prix.|Hausse.|Baisse.|Total.|Kilos.|{century}##.`),
		days:      strings.Fields(`Dimanche Lundi Mardi Mercredi Jeudi Vendredi Samedi`),
		months:    strings.Fields(`janvier février mars avril mai juin juillet août septembre octobre novembre décembre`),
		date:      "%s %d %s %d",
	},
}
