import "@material/web/all.js";
import "@material/web/labs/card/elevated-card.js";
import "@material/web/labs/card/outlined-card.js";
import "@material/web/labs/navigationbar/navigation-bar.js";
import "@material/web/labs/navigationtab/navigation-tab.js";
import "@material/web/labs/segmentedbutton/outlined-segmented-button.js";
import "@material/web/labs/segmentedbuttonset/outlined-segmented-button-set.js";
import "./elements.js";
