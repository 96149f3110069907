neg: [abandon*, abuse, alarming*, bad*, bankrupt, broken, brutal, catastroph*, collapse, complaint*,
  crime, critical, cruel, crude, damage*, danger*, dead, death*, debt, deficit, destroy*, devastat*,
  die*, disaster, disgrace*, dispute, dreadful, dying, exhausted, fail*, fear*, filthy, folly,
  foolish, grim, harm, harsh, hazard*, ill, late, liability, loss*, lost, miserable, painful, panic,
  penalty, poison*, pollut*, poverty, reckless, ruin*, scandal, severe, sham, shameful, terr*,
  threat, tragedy, unemployment, unfair*, violent, worr*, worse, worst]
pos: [achieve*, admirable, benefit, best, better, bless*, bright, brilliant*, comfort, confident,
  congratulate, courage, delight*, encourag*, enjoy*, excellent, fair, fine*, friendly, gain*,
  generous, genius, glad, good, grateful, great, growth, happ*, health*, help*, heroic, hope*,
  improve*, inspiration, interest, joy, kindness, love, magnificent, marvellous, optimistic,
  outstanding, perfect*, progress, prosper*, proud, safe*, splendid, strong*, success, superb, thank*,
  thrill*, thriving, triumph, trust, welcome, wonder*]
