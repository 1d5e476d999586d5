import { useVirtualizer } from "@tanstack/react-virtual";
import { useRef } from "react";

export default function Rows() {
  const scroller = useRef(null);
  const rows = useVirtualizer({ count: 10_000, getScrollElement: () => scroller.current, estimateSize: () => 30 });
  return (
    <>
      <button onClick={() => rows.scrollToIndex(5000)}>Jump</button>
      <div ref={scroller} role="list" style={{ height: 300, overflow: "auto" }}>
        <div style={{ height: rows.getTotalSize(), position: "relative" }}>
          {rows.getVirtualItems().map(({ index, start }) => (
            <div
              key={index}
              data-index={index}
              ref={rows.measureElement}
              style={{ position: "absolute", top: start, height: 20 + (index % 3) * 20 }}
            >
              Row {index}
            </div>
          ))}
        </div>
      </div>
    </>
  );
}
