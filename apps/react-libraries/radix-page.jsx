import { Dialog, DropdownMenu, Select, Toast, Tooltip } from "radix-ui";
import { useState } from "react";

function Size() {
  return (
    <Select.Root defaultValue="Small">
      <Select.Trigger aria-label="Size">
        <Select.Value />
      </Select.Trigger>
      <Select.Portal>
        <Select.Content position="popper">
          {["Small", "Large"].map((size) => (
            <Select.Item key={size} value={size}>
              <Select.ItemText>{size}</Select.ItemText>
            </Select.Item>
          ))}
        </Select.Content>
      </Select.Portal>
    </Select.Root>
  );
}

export default function Controls() {
  const [archived, setArchived] = useState(false);
  return (
    <Toast.Provider>
      <DropdownMenu.Root>
        <DropdownMenu.Trigger>Actions</DropdownMenu.Trigger>
        <DropdownMenu.Portal>
          <DropdownMenu.Content sideOffset={8}>
            <DropdownMenu.Item onSelect={() => setArchived(true)}>Archive</DropdownMenu.Item>
          </DropdownMenu.Content>
        </DropdownMenu.Portal>
      </DropdownMenu.Root>
      <Tooltip.Provider>
        <Tooltip.Root>
          <Tooltip.Trigger>Help</Tooltip.Trigger>
          <Tooltip.Content>Press F1</Tooltip.Content>
        </Tooltip.Root>
      </Tooltip.Provider>
      <Dialog.Root>
        <Dialog.Trigger>Order</Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Content aria-describedby={undefined}>
            <Dialog.Title>New order</Dialog.Title>
            <Size />
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
      <Toast.Root open={archived} onOpenChange={setArchived}>
        <Toast.Title>Archived</Toast.Title>
      </Toast.Root>
      <Toast.Viewport />
    </Toast.Provider>
  );
}
