import { AnimatePresence, motion } from "motion/react";
import { useState } from "react";

export default function Cards() {
  const [cards, setCards] = useState(["One", "Two", "Three"]);
  const [arrived, setArrived] = useState(false);
  return (
    <>
      <AnimatePresence>
        {cards.map((card) => (
          <motion.button
            key={card}
            layout
            style={{ display: "block", height: 40 }}
            initial={{ opacity: 0, x: 100 }}
            animate={{ opacity: 1, x: 0 }}
            exit={{ opacity: 0, transition: { duration: 1 } }}
            onAnimationComplete={() => setArrived(true)}
            onClick={() => setCards(cards.filter((other) => other !== card))}
          >
            {card}
          </motion.button>
        ))}
      </AnimatePresence>
      {arrived && <p>Arrived</p>}
      <motion.p initial={{ opacity: 0 }} whileInView={{ opacity: 1 }} style={{ marginTop: 2000 }}>
        The end
      </motion.p>
    </>
  );
}
